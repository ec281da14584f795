/**
 * The kit that users test their routes with; start at {@link io.drover.testing.DroverExtension}. It needs JUnit 5 and
 * {@code activemq-broker} on the test class path, and {@code camel-yaml-dsl} for YAML routes.
 */
@NullMarked
package io.drover.testing;

import org.jspecify.annotations.NullMarked;
