package io.drover.dispatch;

import io.drover.delivery.Envelope;

/**
 * A message in the window.
 *
 * @param epoch the subscription that it came from; its result counts only while that lasts
 * @param key what it must not overlap with
 */
record Job(Epoch epoch, Envelope envelope, String key, long position) {}
