package dev.minilake.server;

import java.lang.reflect.Method;

/** Runs what {@code jcmd} would, on this JVM. */
final class DiagnosticCommands {
    private DiagnosticCommands() {}

    /** The public way is through JMX, which is slow to start. The jar's manifest opens this one. */
    static void run(String command) throws ReflectiveOperationException {
        Class.forName("com.sun.management.internal.PlatformMBeanProviderImpl");
        Class<?> commands = Class.forName("com.sun.management.internal.DiagnosticCommandImpl");
        Method bean = commands.getDeclaredMethod("getDiagnosticCommandMBean");
        Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
        Method.setAccessible(new Method[] {bean, execute}, true);
        execute.invoke(bean.invoke(null), command);
    }
}
