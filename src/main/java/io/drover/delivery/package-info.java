/** Runs one message through its route, collects its sends in an outbox, and returns an outcome. */
@NullMarked
package io.drover.delivery;

import org.jspecify.annotations.NullMarked;
