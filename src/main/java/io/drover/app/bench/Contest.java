package io.drover.app.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Builds a workload in which contenders drain the same backlog. */
final class Contest {
    private static final String TUNED = Contender.TUNED.label();
    private static final String LIMIT = Contender.LIMIT.label();

    private final Choices choices;
    private final Load load;
    private final Drain.Place place;
    private final List<Workload.Entry> entries = new ArrayList<>();
    private final List<Goal> goals = new ArrayList<>();

    Contest(Choices choices, Load usual) {
        this(choices, usual, Drain.Place.HERE);
    }

    Contest(Choices choices, Load usual, Drain.Place place) {
        this.choices = choices;
        this.place = place;
        load = usual.withMessages(choices.messages(usual.messages()));
    }

    /** A goal that is yet to be given its entry. */
    interface Aim extends Function<String, Goal> {
        static Aim timesTuned(double times) {
            return entry -> Goal.rate(entry, times, TUNED);
        }

        static Aim ofLimit(double part) {
            return entry -> Goal.rate(entry, part, LIMIT);
        }

        default Aim orNearLimit() {
            return entry -> apply(entry).orNearLimit();
        }
    }

    Contest drover(Contender contender, Aim... aims) {
        choices.setups(contender).forEach(setup -> {
            entries.add(new Workload.Entry(setup.label(), contender, new Drain(load, setup, place)));
            List.of(aims).forEach(aim -> goals.add(aim.apply(setup.label())));
        });
        return this;
    }

    /** @param part of the backlog that it gets, because the whole would take minutes */
    Contest stock(double part) {
        Drain drain = new Drain(part(part), Setup.of(Contender.STOCK), place);
        entries.add(new Workload.Entry(Contender.STOCK.label(), Contender.STOCK, drain, true));
        return this;
    }

    /** @param part of the backlog that it gets: all, unless the rate doesn't depend on the backlog's length */
    Contest tuned(double part) {
        Tuning tuning = new Tuning(part(part), choices.prefetches(), (tried, setup) -> new Drain(tried, setup, place));
        entries.add(new Workload.Entry(TUNED, Contender.TUNED, tuning));
        return this;
    }

    /** Adds raw JMS, for a trivial handler. The limit for a sleeping one is calculated. */
    Contest raw() {
        entries.add(new Workload.Entry(LIMIT, Contender.LIMIT, new Drain(load, Setup.of(Contender.LIMIT), place)));
        return this;
    }

    /** Adds raw JMS with as many sessions as one of Drover's patterns has, to show what that number costs the broker. */
    Contest raw(Setup.Raw sessions) {
        String label = "raw JMS x " + Math.min(load.threads(), sessions.mostSessions());
        entries.add(new Workload.Entry(label, Contender.LIMIT, new Drain(load, Setup.of(sessions), place)));
        return this;
    }

    Workload named(String name, String about, int rounds) {
        return new Workload(
                name,
                about,
                rounds,
                List.copyOf(entries),
                List.copyOf(goals),
                load.work().sleeps());
    }

    private Load part(double part) {
        return load.withMessages((int) (load.messages() * part));
    }
}
