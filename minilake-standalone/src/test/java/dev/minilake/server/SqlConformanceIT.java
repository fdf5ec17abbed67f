package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the score on a corpus of statements answered by Spark, where that corpus lies beside the checkout. */
@Tag("interop")
class SqlConformanceIT {
    private static final Path CHECKER = Path.of(
            System.getProperty("minilake.conformance", Programs.ROOT + "/../shared/conformance"), "sqlcheck.py");

    @Test
    void answersAsSparkDoes() throws Exception {
        if (!Files.exists(CHECKER)) {
            System.out.println("SKIPPED: the SQL conformance check, since there is no " + CHECKER);
        }
        assumeTrue(Files.exists(CHECKER));
        String report;
        try (MiniLakeServer server = MiniLakeServer.start()) {
            report = Programs.python(Map.of(), CHECKER.toString(), "--url", server.url());
        }
        System.out.print(report);

        assertThat(share(report, "total", "right \\(", "checked")).isGreaterThanOrEqualTo(0.95);
        assertThat(share(report, "workloads", "right \\(", "checked")).isGreaterThanOrEqualTo(0.99);
        assertThat(count(report, "total", "WRONG")).isLessThanOrEqualTo(10);
        assertThat(share(report, "total", "same types", "right answers")).isGreaterThanOrEqualTo(0.98);
        assertThat(share(report, "total", "same names", "right answers")).isGreaterThanOrEqualTo(0.90);
    }

    private static double share(String report, String suite, String part, String whole) {
        return (double) count(report, suite, part) / count(report, suite, whole);
    }

    private static int count(String report, String suite, String label) {
        Matcher found =
                Pattern.compile("(?m)^" + suite + ":.*? (\\d+) " + label).matcher(report);
        assertThat(found.find()).as("'%s' of %s in the report", label, suite).isTrue();
        return Integer.parseInt(found.group(1));
    }
}
