package io.drover.app.run;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Generates the demo's messages, the same on every run. */
final class DemoWork {
    private static final int ACCOUNTS = 40;
    private static final List<String> ARTICLES = List.of("tea", "coffee", "cocoa", "honey", "oats");

    private final Random random = new Random(1);

    /** Returns orders, of which one in 250 is bad, in one of three ways. */
    List<String> orders(int count) {
        List<String> orders = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            int fault = i % 250 == 125 ? i / 250 % 3 : -1;
            String order = String.format(
                    Locale.ROOT,
                    """
                    {"id":"A-%d","currency":"%s","lines":[{"sku":"%s","quantity":%d,"unitPrice":%s}]}\
                    """,
                    i,
                    fault == 0 ? "euro" : "EUR",
                    ARTICLES.get(random.nextInt(ARTICLES.size())),
                    fault == 1 ? 0 : 1 + random.nextInt(12),
                    money(3_000));
            orders.add(fault == 2 ? order.substring(0, order.length() / 2) : order);
        }
        return orders;
    }

    List<String> shipments(int count) {
        List<String> shipments = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            shipments.add("{\"id\":\"S-" + i + "\",\"grams\":" + (1 + random.nextInt(8_000)) + "}");
        }
        return shipments;
    }

    List<String> payments(int count) {
        List<String> payments = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            payments.add("{\"account\":\"acct-" + random.nextInt(ACCOUNTS) + "\",\"type\":\""
                    + (random.nextBoolean() ? "deposit" : "withdrawal") + "\",\"amount\":" + money(20_000) + "}");
        }
        return payments;
    }

    private BigDecimal money(int maxCents) {
        return BigDecimal.valueOf(1L + random.nextInt(maxCents), 2);
    }
}
