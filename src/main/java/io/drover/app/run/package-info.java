/** The commands that start Camel or the broker: run, check, broker and demo. */
@NullMarked
package io.drover.app.run;

import org.jspecify.annotations.NullMarked;
