/** Counts what routes do, and shows it through Micrometer, JMX and Camel's health checks. */
@NullMarked
package io.drover.observe;

import org.jspecify.annotations.NullMarked;
