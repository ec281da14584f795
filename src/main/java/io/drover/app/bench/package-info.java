/**
 * {@code drover bench}: measures Drover's consumers beside stock Camel and raw JMS, on any ActiveMQ broker.
 *
 * <p>{@code Catalog} lists the workloads as data. A workload has entries, each a {@code Trial} that {@code Runner}
 * warms up and then repeats in turn with the others, and goals, each a ratio of two entries' figures.
 */
@NullMarked
package io.drover.app.bench;

import org.jspecify.annotations.NullMarked;
