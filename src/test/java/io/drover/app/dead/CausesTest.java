package io.drover.app.dead;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class CausesTest {
    @Property(tries = 200, seed = "5")
    void idsAndNumbersDoNotSplitACause(@ForAll @LongRange(min = 0) long number, @ForAll long bits) {
        assertThat(Causes.of("org.h2.Base64Exception: order " + number + " of " + new UUID(bits, 1)
                        + " failed\nat line " + bits))
                .isEqualTo("org.h2.Base64Exception: order # of # failed");
    }

    @Property(tries = 300, seed = "5")
    void anyErrorGivesOneShortLine(@ForAll String error) {
        assertThat(Causes.of(error.repeat(9))).doesNotContain("\n", "\r").hasSizeLessThanOrEqualTo(400);
    }

    @Example
    void statusCodesTellCausesApart() {
        assertThat(Causes.of("a.Failed: POST /orders/17 with statusCode: 503"))
                .isEqualTo("a.Failed: POST /orders/# with statusCode: 503");
        assertThat(Causes.of("a.Http2Failed")).isEqualTo("a.Http2Failed");
        assertThat(Causes.of("order 7: bad")).isEqualTo("order #: bad");
    }

    @Example
    void endlessDifferentCausesAreAllCountedInBoundedGroups() {
        Causes causes = new Causes();
        for (int n = 0; n < 5_000; n++) {
            causes.add("cause " + n, "orders", n, "ID:" + n);
        }
        assertThat(causes.groups()).hasSize(Causes.MOST_GROUPS + 1);
        assertThat(causes.groups().stream().mapToLong(Causes.Group::count).sum())
                .isEqualTo(5_000);
    }
}
