/** The commands that turn lines of text into messages and back: send and receive. */
@NullMarked
package io.drover.app.lines;

import org.jspecify.annotations.NullMarked;
