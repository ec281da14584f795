<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0} %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- Tests provoke failures on purpose. Run with -Dlog=INFO to read about them. -->
  <root level="${log:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
