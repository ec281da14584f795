/** Lists, shows, exports, replays and purges dead letters, for the command line and the console. */
@NullMarked
package io.drover.app.dead;

import org.jspecify.annotations.NullMarked;
