package dev.minilake.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Keeps HotSpot's optimizing compiler to the loops over rows. Left to itself it spends a third of a test suite's
 * processor time on the SQL compiler and on Jetty, and the suite is over before that pays. This is a compiler
 * directive, which only the command line's own process gets.
 */
final class JitScope {
    private static final List<String> OVER_ROWS = List.of(
            "dev/minilake/internal/base/value/*",
            "dev/minilake/internal/engine/duckdb/DuckRows*",
            "dev/minilake/internal/statement/session/Cursor*",
            "dev/minilake/internal/engine/duckdb/Java*",
            "dev/minilake/internal/services/warehouse/Packed*",
            "dev/minilake/internal/services/warehouse/StoredResult*",
            "dev/minilake/internal/sql/function/*",
            "dev/minilake/internal/tables/ingest/*",
            "dev/minilake/internal/tables/parquet/*",
            "dev/minilake/connect/internal/value/*",
            "dev/minilake/servlet/internal/rows/*",
            "org/duckdb/*",
            "com/fasterxml/jackson/core/*",
            "com/ibm/icu/*",
            "java/lang/String*",
            "java/math/*",
            "java/util/regex/*",
            "com/sun/crypto/*",
            "sun/security/*");

    /** Among those, what is hot only because statements are compiled. */
    private static final List<String> NOT_OVER_ROWS = List.of(
            "dev/minilake/internal/base/value/Types*.*",
            "dev/minilake/internal/sql/function/Builtin.*",
            "dev/minilake/internal/sql/function/CallSite.*",
            "java/lang/String.split",
            "java/lang/String.join",
            "sun/security/provider/NativePRNG*.*",
            "sun/security/provider/SecureRandom.*");

    private JitScope() {}

    static void narrow() {
        String directives = Stream.of(
                        directive(NOT_OVER_ROWS.stream(), true),
                        directive(OVER_ROWS.stream().map(classes -> classes + ".*"), false),
                        directive(Stream.of("*.*"), true))
                .collect(Collectors.joining(",", "[", "]"));
        try {
            Path file = Files.createTempFile("minilake-jit", ".json");
            try {
                Files.writeString(file, directives);
                DiagnosticCommands.run("Compiler.directives_add \"" + file + '"');
            } finally {
                Files.delete(file);
            }
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            LoggerFactory.getLogger(JitScope.class).debug("The JIT keeps its defaults", e);
        }
    }

    /** The first that matches a method counts. */
    private static String directive(Stream<String> methods, boolean excluded) {
        return methods.collect(Collectors.joining("\",\"", "{match:[\"", "\"],c2:{Exclude:" + excluded + "}}"));
    }
}
