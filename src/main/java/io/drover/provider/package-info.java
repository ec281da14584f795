/** Connections, subscriptions and recovery. The only place in the library that knows a particular broker. */
@NullMarked
package io.drover.provider;

import org.jspecify.annotations.NullMarked;
