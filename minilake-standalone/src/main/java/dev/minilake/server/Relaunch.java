package dev.minilake.server;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Gives {@code java -jar} the JVM options that a jar cannot carry. The process replaces itself by {@code execv}, so it
 * keeps its id, streams, limits and signals, which a child would not.
 */
final class Relaunch {
    private static final List<String> OPTIONS = List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            // What runs once in each test is else interpreted for the first 256 tests.
            "-XX:CompileThresholdScaling=0.125",
            // That scales these too. The optimizing compiler pays only for what runs 10,000 times or more.
            "-XX:Tier4InvocationThreshold=80000",
            "-XX:Tier4MinInvocationThreshold=9600",
            "-XX:Tier4CompileThreshold=240000",
            "-XX:Tier4BackEdgeThreshold=320000",
            "-XX:Tier3InvokeNotifyFreqLog=13",
            "-XX:Tier3BackedgeNotifyFreqLog=16",
            // Compiling takes as much of a suite's processor time as running does.
            "-XX:C1MaxInlineSize=20",
            "-XX:C1MaxInlineLevel=3",
            // These profiles serve the optimizing compiler, which JitScope keeps from most code.
            "-XX:-C1ProfileBranches",
            "-XX:-C1ProfileCalls",
            "-XX:-C1ProfileCheckcasts",
            "-XX:-C1ProfileInlinedCalls",
            "-XX:+UseSerialGC",
            // Memory that is used again costs no page faults. The young generation grows with the heap.
            "-XX:NewSize=16m");
    /** Heap sizes, and the wheel's options. Another may clash with ours, have started an agent, or hold a secret. */
    private static final Pattern PASSED_ON = Pattern.compile(
            "-Xm[sx]\\w+|-XX:-UsePerfData|-XX:(TieredStopAtLevel|CompileThresholdScaling|ReservedCodeCacheSize)=.+");

    private Relaunch() {}

    /** Returns only if the JVM stays as it is. */
    static void ifPlain(String[] arguments) {
        String classPath = System.getProperty("java.class.path");
        String launched = System.getProperty("sun.java.command", "");
        if (!classPath.endsWith(".jar")
                || !launched.startsWith(classPath)
                || !System.getProperty("java.vm.name").endsWith("Server VM")
                || Platform.isWindows()) {
            return;
        }
        List<String> given = ManagementFactory.getRuntimeMXBean().getInputArguments();
        for (String option : given) {
            if (!PASSED_ON.matcher(option).matches()) {
                return;
            }
        }
        File jar = new File(classPath).getAbsoluteFile();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.addAll(ClassArchive.options(jar, given));
        command.addAll(given);
        command.addAll(List.of("-jar", jar.getPath()));
        command.addAll(List.of(arguments));
        // What the locale could not read cannot be written again.
        if (!command.toString().contains("\uFFFD")) {
            execute(command);
        }
    }

    private static void execute(List<String> command) {
        // Else JNA runs ldconfig, and makes a folder in the user's home.
        System.setProperty("jna.platform.library.path", "");
        System.setProperty("jna.tmpdir", System.getProperty("java.io.tmpdir"));
        System.setProperty("jna.encoding", System.getProperty("sun.jnu.encoding"));
        try {
            NativeLibrary.getProcess()
                    .getFunction("execv")
                    .invokeInt(new Object[] {command.get(0), command.toArray(new String[0])});
        } catch (LinkageError e) {
            LoggerFactory.getLogger(Relaunch.class).debug("The JVM keeps its options", e);
        }
    }
}
