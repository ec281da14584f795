/** The beans and Java DSL routes that ship with the executable: orders, shipments and a ledger. */
@NullMarked
package io.drover.examples;

import org.jspecify.annotations.NullMarked;
