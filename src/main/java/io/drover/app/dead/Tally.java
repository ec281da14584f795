package io.drover.app.dead;

import io.drover.app.Progress;
import jakarta.jms.JMSException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hands the selected letters to an action, keeps the others, and counts both. */
final class Tally implements Visitor {
    private final Selection selection;
    private final Visitor action;
    private @Nullable DeadQueue owner;
    private @Nullable Progress bar;
    private long seen;
    private long taken;
    private long foreign;
    private long committed;

    Tally(Selection selection, Visitor action) {
        this.selection = selection;
        this.action = action;
    }

    void onlyFrom(DeadQueue queue) {
        owner = queue;
    }

    void showOn(Progress progress) {
        bar = progress;
    }

    @Override
    public Fate visit(Letter letter) throws JMSException, IOException {
        seen++;
        if (bar != null) {
            bar.update(seen);
        }
        if (!selection.takes(letter, taken)) {
            return Fate.KEEP;
        }
        if (owner != null && !letter.belongsTo(owner)) {
            foreign++;
            return Fate.KEEP;
        }
        taken++;
        return action.visit(letter);
    }

    @Override
    public void committed() {
        committed = taken;
    }

    long committedCount() {
        return committed;
    }

    DeadLetters.Result result() {
        return new DeadLetters.Result(taken, seen - taken, foreign);
    }
}
