package io.drover.component;

/** {@code competing:<jms endpoint>}: the broker shares a queue among consumers that each have a transacted session. */
public final class CompetingComponent extends DroverComponent {
    public CompetingComponent() {
        super("competing");
    }
}
