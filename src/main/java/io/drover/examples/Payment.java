package io.drover.examples;

import java.math.BigDecimal;

/** Money into or out of an account. The type picks the performer that handles it. */
public record Payment(String account, String type, BigDecimal amount) {}
