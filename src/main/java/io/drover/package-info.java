/**
 * Competing Consumers and Message Dispatcher for Apache Camel.
 *
 * <p>Routes need none of these types: the {@code competing:} and {@code dispatcher:} prefixes are enough. This package
 * and {@code io.drover.testing} are the public API. Public types in other packages are public only so that Drover's own
 * packages can reach each other.
 */
@NullMarked
package io.drover;

import org.jspecify.annotations.NullMarked;
