package io.drover.app;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.activemq.ActiveMQSslConnectionFactory;
import org.apache.activemq.transport.FutureResponse;
import org.apache.activemq.transport.ResponseCallback;
import org.apache.activemq.transport.Transport;
import org.apache.activemq.transport.TransportFilter;

/**
 * Says why a TLS handshake failed. ActiveMQ's reader thread and the connecting thread race into the handshake, and when
 * the reader wins, the caller would learn only that the socket has closed.
 */
final class TlsFactory extends ActiveMQSslConnectionFactory {
    @Override
    protected Transport createTransport() throws JMSException {
        Transport transport = super.createTransport();
        return transport.narrow(Socket.class) instanceof SSLSocket socket ? new Witness(transport, socket) : transport;
    }

    private static final class Witness extends TransportFilter {
        private final Socket socket;
        private final CompletableFuture<IOException> seenByReader = new CompletableFuture<>();

        Witness(Transport next, Socket socket) {
            super(next);
            this.socket = socket;
        }

        @Override
        public void onException(IOException failure) {
            seenByReader.complete(failure);
            super.onException(failure);
        }

        /** The inherited method drops the callback, through which a commit is answered. */
        @Override
        public FutureResponse asyncRequest(Object command, ResponseCallback callback) throws IOException {
            return next.asyncRequest(command, callback);
        }

        @Override
        public void start() throws Exception {
            try {
                super.start();
            } catch (IOException closed) {
                throw socket.isConnected() && !(closed instanceof SSLException)
                        ? seenByReader
                                .completeOnTimeout(closed, 1, TimeUnit.SECONDS)
                                .join()
                        : closed;
            }
        }
    }
}
