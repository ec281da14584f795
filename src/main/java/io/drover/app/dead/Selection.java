package io.drover.app.dead;

import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Which letters a command is about: the first {@code limit} that pass every filter. */
public final class Selection {
    public static final Selection ALL = new Selection(letter -> true, Long.MAX_VALUE);

    private final Predicate<Letter> filter;
    private final long limit;

    private Selection(Predicate<Letter> filter, long limit) {
        this.filter = filter;
        this.limit = limit;
    }

    /** Letters of exactly this {@link Causes.Group#cause}. */
    public Selection inGroup(String cause) {
        return and(letter -> Causes.of(letter.error()).equals(cause));
    }

    public Selection limit(long most) {
        return new Selection(filter, most);
    }

    /** Letters whose error contains the text in any letter case, as it was thrown or as it is listed. */
    Selection causeContains(String text) {
        String wanted = text.toLowerCase(Locale.ROOT);
        return and(letter -> letter.error().toLowerCase(Locale.ROOT).contains(wanted)
                || Causes.of(letter.error()).toLowerCase(Locale.ROOT).contains(wanted));
    }

    Selection withIds(Set<String> ids) {
        return and(letter -> ids.contains(letter.id()));
    }

    Selection failedBefore(long epochMillis) {
        return and(letter -> letter.failedAt() < epochMillis);
    }

    Selection failedSince(long epochMillis) {
        return and(letter -> letter.failedAt() >= epochMillis);
    }

    private Selection and(Predicate<Letter> more) {
        return new Selection(filter.and(more), limit);
    }

    boolean takes(Letter letter, long takenSoFar) {
        return takenSoFar < limit && filter.test(letter);
    }
}
