package io.drover.examples;

import io.drover.DroverHeaders;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Header;

/**
 * A running balance for each account. A withdrawal beyond the balance is declined, so the result depends on order.
 *
 * <p>It reads and writes a balance with no lock, because the dispatcher never overlaps one account's payments. Balances
 * live in memory and start at zero with each process; a real ledger keeps both maps in one database transaction.
 */
public final class Ledger {
    private static final int REMEMBERED = 100_000;
    private static final BigDecimal EMPTY = new BigDecimal("0.00");

    record Entry(String account, String type, BigDecimal amount, boolean declined, BigDecimal balance) {}

    private final Map<String, BigDecimal> balances = new ConcurrentHashMap<>();

    /** A payment runs again if the connection is lost before its commit. It then gets the same entry. */
    private final Map<String, Entry> recent = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Ledger.Entry> eldest) {
            return size() > REMEMBERED;
        }
    });

    public String deposit(Payment payment, @Header(DroverHeaders.MESSAGE_ID) String messageId) {
        return post(messageId, payment, payment.amount());
    }

    public String withdraw(Payment payment, @Header(DroverHeaders.MESSAGE_ID) String messageId) {
        return post(messageId, payment, payment.amount().negate());
    }

    private String post(String messageId, Payment payment, BigDecimal change) {
        Entry entry = recent.get(messageId);
        if (entry == null) {
            BigDecimal before = balances.getOrDefault(payment.account(), EMPTY);
            BigDecimal after = before.add(change);
            boolean declined = after.signum() < 0;
            entry = new Entry(payment.account(), payment.type(), payment.amount(), declined, declined ? before : after);
            balances.put(payment.account(), entry.balance());
            recent.put(messageId, entry);
        }
        return Json.write(entry);
    }
}
