<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="STDERR" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Callers hang up on the slow upstream at the end of every turn. -->
  <logger name="reactor" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="STDERR"/>
  </root>
</configuration>
