package io.drover.delivery;

import io.drover.RouteStatus;
import io.drover.observe.Lane;
import java.util.List;

/** How a route takes its messages and when it settles them: all that differs between the two patterns. */
public interface Intake {
    /** Starts its threads. They end when the route's gate says that it is stopping. */
    void start();

    void scale(int min, int max);

    /** Returns how many messages are fetched and not yet settled. */
    int held();

    /** Returns how many messages are started and not yet settled. */
    int unsettled();

    List<Lane> lanes();

    default List<RouteStatus.Key> keys() {
        return List.of();
    }

    /** Returns what a person should know about a running route, or an empty string. */
    default String remark() {
        return "";
    }
}
