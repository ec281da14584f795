/** The route files: reading them, explaining their mistakes, and applying edits to a live context. */
@NullMarked
package io.drover.app.routes;

import org.jspecify.annotations.NullMarked;
