package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.base.error.Failures;
import dev.minilake.internal.base.error.SqlError;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns DuckDB's errors into Databricks'. DuckDB's own, about SQL that the user never wrote, is kept as suppressed.
 */
public final class DuckErrors {
    /** The class of an error that running the statement again may avoid. */
    public static final String CONFLICT = "DELTA_CONCURRENT_WRITE";

    /** The message of a {@link #CONFLICT} that no other writer caused. */
    public static final String NOT_YET_VISIBLE = "The statement must run again.";

    /** Brackets an error class in a message that passes through DuckDB. */
    static final String MARK = "\u0001";

    // The driver cuts the end off a message with characters beyond the BMP, so the last mark may be missing.
    private static final Pattern MARKED = Pattern.compile(
            "^[^\\n]*?Error: (?:\\S+Failure: )?%1$s([A-Z_.0-9]+)%1$s((?s).*(?=%1$s)|(?s).*)".replace("%1$s", MARK));

    private static final Pattern NO_ROOM = Pattern.compile("Could not \\w+ [^\\n]*(?:" + Failures.NO_ROOM + ")");
    private static final Pattern FILES_IN_DOUBT =
            Pattern.compile("FATAL Error|(?:IO|TransactionContext) Error: [^\\n]*has been invalidated");

    private record Rule(Pattern sign, String errorClass, String message) {
        Rule(String sign, String errorClass, String message) {
            this(Pattern.compile(sign), errorClass, message);
        }
    }

    private static final List<Rule> RULES = List.of(
            // Errors about files come first, and are known by their start, since a path may hold any word.
            new Rule(
                    "(?m)^[^/\\n]*Could not (?:write|fsync|truncate) (file .*)",
                    "TASK_WRITE_FAILED",
                    "Could not write the $1"),
            new Rule(
                    "(?m)^Conversion Error: (Error while reading file .*)",
                    "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
                    "$1"),
            new Rule("(?m)^IO Error: (.*)", "FAILED_READ_FILE.NO_HINT", "$1"),
            new Rule("(?m)^Invalid (?:Input )?Error: ([^/\"'\\n]*\\b[Ff]ile\\b.*)", "FAILED_READ_FILE.NO_HINT", "$1"),
            new Rule("INTERRUPT Error", "OPERATION_CANCELED", "The statement was cancelled."),
            new Rule(
                    "Overflow in \\w+ of DECIMAL|Could not cast value .* to DECIMAL|Casting value .* to type DECIMAL",
                    "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
                    "The result cannot be represented in its decimal type."),
            new Rule(
                    "Overflow in \\w+ of INT(?:8|16) \\((.*?)\\)", "BINARY_ARITHMETIC_OVERFLOW", "$1 caused overflow."),
            new Rule(
                    "(?i)(date|timestamp)\\b.*(out of range|overflow)|overflow.*\\b(date|timestamp)",
                    "DATETIME_OVERFLOW",
                    "Datetime operation overflow."),
            new Rule(
                    "Out of Range Error|out of range for the destination type",
                    "ARITHMETIC_OVERFLOW",
                    "The result overflows its type. Use a `try_` function to get NULL instead."),
            new Rule(
                    "Cannot create a string of size",
                    "UNABLE_TO_ACQUIRE_MEMORY",
                    "A string would be longer than 4 GiB."),
            new Rule("Division by zero", "DIVIDE_BY_ZERO", "Division by zero."),
            new Rule(
                    "More than one row returned by a subquery",
                    "SCALAR_SUBQUERY_TOO_MANY_ROWS",
                    "More than one row returned by a subquery used as an expression."),
            new Rule("Map keys must be unique", "DUPLICATED_MAP_KEY", "Duplicate map key was found."),
            new Rule("Map keys can ?not be NULL", "NULL_MAP_KEY", "Cannot use null as map key."),
            new Rule(
                    "Out of Memory Error|Java heap space|NewByteArray error",
                    "UNABLE_TO_ACQUIRE_MEMORY",
                    "The statement needs more memory than the lake may use."),
            // A transaction does not see a Java function that was registered after it began, but its next try does.
            new Rule("Catalog Error: Scalar Function with name minilake_", CONFLICT, NOT_YET_VISIBLE),
            new Rule("TransactionContext Error.*(?i)conflict", CONFLICT, "Another statement changed the same table."),
            new Rule(
                    "Catalog Error: Table with name|Binder Error: Catalog .* does not exist",
                    "TABLE_OR_VIEW_NOT_FOUND",
                    "A table was dropped while the statement was running."),
            new Rule("Max expression depth", "FAILED_TO_PARSE_TOO_COMPLEX", "The statement is nested too deeply."),
            new Rule(
                    "(Not implemented|Binder) Error.*(?i)(correlated|subquer|lateral)",
                    "UNSUPPORTED_FEATURE.MINILAKE",
                    "MiniLake does not support a subquery of this form in this place."));

    private DuckErrors() {}

    /** An error as text that can be told from DuckDB's own. */
    static String marked(String errorClass, String message) {
        return MARK + errorClass + MARK + message + MARK;
    }

    public static SqlError translate(SQLException failure) {
        String text = String.valueOf(failure.getMessage());
        Matcher marked = MARKED.matcher(text.substring(Math.max(0, text.lastIndexOf('\n', text.indexOf(MARK)) + 1)));
        if (marked.find()) {
            return SqlError.of(marked.group(1), "%s", marked.group(2));
        }
        // What follows quotes the statement, and so the user's text.
        int quote = text.indexOf("\nLINE ");
        SqlError error = classify(quote < 0 ? text : text.substring(0, quote));
        error.addSuppressed(failure);
        return error;
    }

    /** Whether DuckDB's memory may no longer match its files, as after a checkpoint that failed. */
    public static boolean putsFilesInDoubt(Throwable failure) {
        return Stream.concat(Stream.of(failure), Arrays.stream(failure.getSuppressed()))
                .anyMatch(cause -> FILES_IN_DOUBT
                        .matcher(String.valueOf(cause.getMessage()))
                        .find());
    }

    /** Whether a COMMIT took effect, and only the checkpoint after it failed. */
    public static boolean isAfterCommit(SQLException failure) {
        return String.valueOf(failure.getMessage()).contains("COMMIT succeeded and is durable");
    }

    private static SqlError classify(String text) {
        Matcher noRoom = NO_ROOM.matcher(text);
        if (noRoom.find()) {
            return Failures.diskFull(noRoom.group());
        }
        for (Rule rule : RULES) {
            Matcher sign = rule.sign().matcher(text);
            if (sign.find()) {
                String message =
                        rule.message().contains("$1") ? rule.message().replace("$1", sign.group(1)) : rule.message();
                return SqlError.of(rule.errorClass(), "%s", message);
            }
        }
        return SqlError.of(
                "INTERNAL_ERROR", "MiniLake could not run this statement. Please report it, with the statement.");
    }
}
