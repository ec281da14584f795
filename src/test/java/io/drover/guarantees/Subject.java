package io.drover.guarantees;

/** The consumers that scenarios put to the test. */
enum Subject {
    COMPETING(false, "competing:%s?concurrentConsumers=4"),
    /** Keeps order through message groups: the scenario sends each key as a JMSXGroupID. */
    COMPETING_IN_GROUPS(true, "competing:%s?concurrentConsumers=4"),
    DISPATCHER(true, "dispatcher:%s?performers=8&key=RAW(${header.account})"),
    DISPATCHER_WITHOUT_KEY(false, "dispatcher:%s?performers=8"),
    /** The route file that the docs ship for sharing keys between processes. */
    GROUPS_RECIPE(true, "file:docs/examples/groups/payments.camel.yaml"),
    /** Camel's own consumer with its defaults, to show that the checks can fail. */
    STOCK(false, "%s?concurrentConsumers=4");

    final boolean keepsKeyOrder;
    private final String uri;

    Subject(boolean keepsKeyOrder, String uri) {
        this.keepsKeyOrder = keepsKeyOrder;
        this.uri = uri;
    }

    String uri(Vendor vendor, String retryDelays) {
        String from = uri.formatted(vendor.scheme + ":queue:" + Queues.IN);
        return this == STOCK || this == GROUPS_RECIPE ? from : from + "&retryDelays=" + retryDelays;
    }
}
