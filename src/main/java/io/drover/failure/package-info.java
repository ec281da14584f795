/** What becomes of an attempt: settlement, retries, dead letters, the breaker and messages that kill the JVM. */
@NullMarked
package io.drover.failure;

import org.jspecify.annotations.NullMarked;
