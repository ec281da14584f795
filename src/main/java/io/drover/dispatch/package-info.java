/** Message Dispatcher: one subscription, a key scheduler, performers and a committer. */
@NullMarked
package io.drover.dispatch;

import org.jspecify.annotations.NullMarked;
