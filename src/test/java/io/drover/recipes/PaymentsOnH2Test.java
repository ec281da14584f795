package io.drover.recipes;

import java.sql.SQLException;
import org.h2.tools.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PaymentsOnH2Test extends PaymentsRecipe {
    private static Server server;

    @BeforeAll
    static void startDatabase() throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
    }

    @AfterAll
    static void stopDatabase() {
        server.stop();
    }

    @Override
    String url() {
        return "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:payments;LOCK_TIMEOUT=30000";
    }

    @Test
    void balancesAreExactThroughKills() throws Exception {
        assertExactBalancesThroughKills(Integer.getInteger("payments", 3_000), Integer.getInteger("kills", 3));
    }
}
