package io.drover.app;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.activemq.broker.BrokerPluginSupport;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.region.Subscription;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.command.MessageDispatch;

/**
 * Makes delivery counts outlive a killed process. ActiveMQ keeps them in memory, so a message that kills the JVM of an
 * embedded broker would look new at every start and never be recognised.
 *
 * <p>Each dispatch is noted in a memory-mapped table, which costs no system call and which the operating system keeps
 * when the process dies. A message's slot follows from its sequence number, and a later message may take it over: that
 * only forgets a count. Sequence numbers start again with the broker, so new messages soon land on the slots of old
 * ones; redeliveries therefore have a half of the table to themselves.
 */
final class DeliveryCounts extends BrokerPluginSupport {
    private static final int SLOTS = 1 << 16;
    private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;
    private static final int HALF = SLOTS * SLOT_BYTES;
    private static final int BYTES = 2 * HALF;

    /** The table as the last process left it. Only read. */
    private final ByteBuffer earlier;

    /** Guarded by its own monitor. */
    private final ByteBuffer table;

    private final Set<ConsumerId> browsers = ConcurrentHashMap.newKeySet();

    DeliveryCounts(Path file) throws IOException {
        if (!Files.exists(file) || Files.size(file) != BYTES) {
            // Written out, because a full disk would crash a write to a hole in the mapping.
            Files.write(file, new byte[BYTES]);
        }
        earlier = ByteBuffer.wrap(Files.readAllBytes(file));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            table = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        }
    }

    @Override
    public void preProcessDispatch(MessageDispatch dispatch) {
        Message message = dispatch.getMessage();
        if (message != null && message.isPersistent() && !browsers.contains(dispatch.getConsumerId())) {
            long sequence = message.getMessageId().getBrokerSequenceId();
            int slot = Math.floorMod(sequence, SLOTS) * SLOT_BYTES;
            long tag = (sequence << Integer.SIZE)
                    | Integer.toUnsignedLong(message.getMessageId().hashCode());
            int before = Math.max(earlierCount(slot, tag), earlierCount(HALF + slot, tag));
            int redeliveries = dispatch.getRedeliveryCounter() + before;
            dispatch.setRedeliveryCounter(redeliveries);
            int at = redeliveries == 0 ? slot : HALF + slot;
            synchronized (table) {
                table.putLong(at, tag).putInt(at + Long.BYTES, redeliveries + 1);
            }
        }
        super.preProcessDispatch(dispatch);
    }

    private int earlierCount(int at, long tag) {
        return earlier.getLong(at) == tag ? earlier.getInt(at + Long.BYTES) : 0;
    }

    @Override
    public Subscription addConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        if (info.isBrowser()) {
            browsers.add(info.getConsumerId());
        }
        return super.addConsumer(context, info);
    }

    @Override
    public void removeConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        super.removeConsumer(context, info);
        browsers.remove(info.getConsumerId());
    }

    /** Forgets all counts, after a stop that no message caused. */
    void clear() {
        synchronized (table) {
            table.put(0, new byte[BYTES]);
        }
    }
}
