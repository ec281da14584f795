package io.drover.delivery;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Session;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.connection.JmsResourceHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What one thread is doing for an attempt. Spring finds a thread's JMS session by connection factory, so binding an
 * outbox's session under a factory diverts that factory's sends on this thread.
 */
final class Scope {
    private static final ThreadLocal<Scope> CURRENT = ThreadLocal.withInitial(Scope::new);

    private final Deque<Binding> bindings = new ArrayDeque<>(2);
    private @Nullable Outbox attempt;

    private record Binding(
            Object owner,
            ConnectionFactory factory,
            @Nullable Object displaced) {}

    /** Marks a holder as Drover's. */
    private static final class Holder extends JmsResourceHolder {
        Holder(Session session) {
            super(session);
        }
    }

    static Scope current() {
        return CURRENT.get();
    }

    /** Returns the outbox of the attempt that this thread is running. */
    @Nullable
    Outbox attempt() {
        return attempt;
    }

    void enter(Outbox outbox) {
        attempt = outbox;
    }

    /** Ends the attempt, and any diversion that an {@link Error} left behind. */
    void leave() {
        while (!bindings.isEmpty()) {
            restore(bindings.pop());
        }
        attempt = null;
    }

    /** Diverts a factory's sends until {@link #undivert} is called with the same owner. */
    JmsResourceHolder divert(Object owner, ConnectionFactory factory, Outbox outbox) {
        Holder holder = new Holder(outbox.session());
        bindings.push(new Binding(owner, factory, TransactionSynchronizationManager.unbindResourceIfPossible(factory)));
        TransactionSynchronizationManager.bindResource(factory, holder);
        return holder;
    }

    void undivert(Object owner) {
        if (!bindings.isEmpty() && bindings.peek().owner().equals(owner)) {
            restore(bindings.pop());
        }
    }

    /** Lets a factory's sends leave at once, as a request must if its reply is ever to come. */
    static void bypass(ConnectionFactory factory) {
        if (TransactionSynchronizationManager.getResource(factory) instanceof Holder) {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    private static void restore(Binding binding) {
        TransactionSynchronizationManager.unbindResourceIfPossible(binding.factory());
        if (binding.displaced() != null) {
            TransactionSynchronizationManager.bindResource(binding.factory(), binding.displaced());
        }
    }
}
