package io.drover.provider;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jms.connection.UserCredentialsConnectionFactoryAdapter;
import org.springframework.util.ReflectionUtils;

/** A provider's own connection factory, and the credentials that the host uses with it. */
record Login(
        ConnectionFactory factory,
        @Nullable String user,
        @Nullable String password) {
    private static final List<String> TARGET_GETTERS = List.of("getTargetConnectionFactory", "getConnectionFactory");

    /**
     * Takes off pools, caches and adapters. They share and reuse connections, whereas recovery has to close its own
     * for real. Pools are optional libraries, so their getters are found by name.
     */
    static Login unwrap(ConnectionFactory factory, @Nullable String user, @Nullable String password) {
        if (factory instanceof UserCredentialsConnectionFactoryAdapter) {
            var fields = new DirectFieldAccessor(factory);
            if (fields.getPropertyValue("targetConnectionFactory") instanceof ConnectionFactory target) {
                return unwrap(target, (String) fields.getPropertyValue("username"), (String)
                        fields.getPropertyValue("password"));
            }
        }
        for (String name : TARGET_GETTERS) {
            Method getter = ReflectionUtils.findMethod(factory.getClass(), name);
            if (getter != null
                    && getter.trySetAccessible()
                    && ReflectionUtils.invokeMethod(getter, factory) instanceof ConnectionFactory target
                    && !target.equals(factory)) {
                return unwrap(target, user, password);
            }
        }
        return new Login(factory, user, password);
    }

    /** Returns the same credentials with another factory. */
    Login through(ConnectionFactory other) {
        return new Login(other, user, password);
    }

    Connection connect() throws JMSException {
        return user == null || user.isEmpty() ? factory.createConnection() : factory.createConnection(user, password);
    }

    @Override
    public String toString() {
        return "Login[" + user + "]";
    }
}
