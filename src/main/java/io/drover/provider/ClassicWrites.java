package io.drover.provider;

import jakarta.jms.JMSException;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.transport.tcp.TcpTransport;
import org.springframework.beans.DirectFieldAccessor;

/**
 * Lets the packets of a transaction share system calls. ActiveMQ flushes its socket after each packet, and wakes the
 * broker each time, although nothing in a transaction counts before its commit.
 */
final class ClassicWrites extends DataOutputStream {
    private static final String STREAM = "dataOut";
    private static final ThreadLocal<Boolean> DEFERRING = ThreadLocal.withInitial(() -> false);

    /** Writes packets that need no answer. */
    interface Writer {
        void write() throws JMSException;
    }

    private ClassicWrites(DataOutputStream buffered) {
        super(buffered);
    }

    /** Takes effect on socket connections, unless they are set to wait for the broker after a send. */
    static void allowDeferring(ActiveMQConnection connection) {
        TcpTransport transport = connection.getTransport().narrow(TcpTransport.class);
        boolean sendsWait = connection.isAlwaysSyncSend()
                || connection.getSendTimeout() > 0
                || connection.getProducerWindowSize() > 0;
        if (transport != null && !sendsWait) {
            // The field is open to subclasses, but the host's factory decides the transport's class.
            var fields = new DirectFieldAccessor(transport);
            if (fields.isWritableProperty(STREAM)
                    && fields.getPropertyValue(STREAM) instanceof DataOutputStream buffered) {
                fields.setPropertyValue(STREAM, new ClassicWrites(buffered));
            }
        }
    }

    /** Leaves what the writer sends in the connection's buffer, until that is full or any other packet follows. */
    static void deferred(Writer writer) throws JMSException {
        DEFERRING.set(true);
        try {
            writer.write();
        } finally {
            DEFERRING.set(false);
        }
    }

    @Override
    public void flush() throws IOException {
        if (!DEFERRING.get()) {
            super.flush();
        }
    }
}
