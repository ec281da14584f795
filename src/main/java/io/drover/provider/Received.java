package io.drover.provider;

import jakarta.jms.Message;

/**
 * A message that the broker has handed over and that is not yet acknowledged.
 *
 * @param message the message
 * @param position its place among the arrivals of its subscription, without gaps
 * @param place its place in the queue, where the provider tells; otherwise among the arrivals
 * @param deliveries how often the broker has handed it out, this time included
 * @param bytes roughly what it takes in memory
 * @param handle what its subscription needs to acknowledge it
 */
public record Received(Message message, long position, Place place, int deliveries, int bytes, Object handle) {
    public boolean redelivered() {
        return deliveries > 1;
    }
}
