/** The executable: its entry point, and the settings, broker and terminal support that all its commands share. */
@NullMarked
package io.drover.app;

import org.jspecify.annotations.NullMarked;
