/** The two Camel components, their options and their start-up checks. */
@NullMarked
package io.drover.component;

import org.jspecify.annotations.NullMarked;
