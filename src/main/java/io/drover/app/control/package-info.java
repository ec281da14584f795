/** Watches and steers a running instance: its HTTP server and console, and the commands that call them. */
@NullMarked
package io.drover.app.control;

import org.jspecify.annotations.NullMarked;
