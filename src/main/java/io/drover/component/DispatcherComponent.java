package io.drover.component;

/** {@code dispatcher:<jms endpoint>}: one subscription feeds many performers, in order within each key. */
public final class DispatcherComponent extends DroverComponent {
    public DispatcherComponent() {
        super("dispatcher");
    }
}
