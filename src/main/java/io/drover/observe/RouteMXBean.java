package io.drover.observe;

import io.drover.RouteStatus;

/** A route in JMX, named {@code io.drover:context="<context>",type=routes,name="<route id>"}. */
public interface RouteMXBean {
    /** Returns the name of a {@link RouteStatus.State}. */
    String getState();

    /** Returns the counts since the route started. */
    RouteStatus.Totals getTotals();

    /** Returns everything, down to consumers and keys. */
    RouteStatus getStatus();

    /** See {@link io.drover.DroverRoute#pause}. */
    void pause();

    /** See {@link io.drover.DroverRoute#unpause}. */
    void resume();

    /** See {@link io.drover.DroverRoute#scale}. */
    void scale(int min, int max);

    /** See {@link io.drover.DroverRoute#limitRate}. */
    void limitRate(double perSecond);
}
