package io.drover.app.dead;

import jakarta.jms.JMSException;
import java.io.IOException;

/** Sees each letter once, oldest first, and says what becomes of it. */
interface Visitor {
    enum Fate {
        KEEP,
        REPLAY,
        DROP
    }

    Fate visit(Letter letter) throws JMSException, IOException;

    /** Every fate given so far is now final. */
    default void committed() {}
}
