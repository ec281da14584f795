/** Competing Consumers: the worker loop, and its commit, prefetch and scaling policies. */
@NullMarked
package io.drover.competing;

import org.jspecify.annotations.NullMarked;
