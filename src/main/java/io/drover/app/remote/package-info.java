/** Asks other processes how they are doing: a running instance over HTTP, and the broker for its queue sizes. */
@NullMarked
package io.drover.app.remote;

import org.jspecify.annotations.NullMarked;
