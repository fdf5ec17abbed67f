package dev.minilake.connect.internal.service;

import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.SqlError;
import java.util.List;
import java.util.regex.Pattern;

/** Which of Spark's exceptions has which error class. Clients choose their own exception by it. */
final class ExceptionClasses {
    private static final String SPARK = "org.apache.spark.";
    private static final List<String> ANALYSIS = List.of(SPARK + "sql.AnalysisException");
    private static final List<String> GENERAL = List.of(SPARK + "SparkException");

    private record Rule(Pattern errorClasses, List<String> exceptions) {
        Rule(String errorClasses, String... exceptions) {
            this(Pattern.compile("(" + errorClasses + ")(\\..*)?"), List.of(exceptions));
        }
    }

    private static final List<Rule> RULES = List.of(
            new Rule(
                    "PARSE_.*|INVALID_SQL_SYNTAX|INVALID_IDENTIFIER|UNSUPPORTED_DATATYPE|"
                            + "INVALID_TYPED_LITERAL|UNCLOSED_BRACKETED_COMMENT",
                    SPARK + "sql.catalyst.parser.ParseException",
                    SPARK + "sql.AnalysisException"),
            new Rule("INVALID_FORMAT\\.ESC_.*", SPARK + "sql.AnalysisException"),
            new Rule("PYTHON_EXCEPTION|PYTHON_VERSION_MISMATCH", SPARK + "api.python.PythonException"),
            new Rule("STREAM_FAILED", SPARK + "sql.streaming.StreamingQueryException"),
            new Rule("CAST_INVALID_INPUT", SPARK + "SparkNumberFormatException", "java.lang.NumberFormatException"),
            new Rule(
                    ".*_BY_ZERO|.*_OVERFLOW|CAST_OVERFLOW_IN_TABLE_INSERT|NUMERIC_VALUE_OUT_OF_RANGE|"
                            + "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                    SPARK + "SparkArithmeticException",
                    "java.lang.ArithmeticException"),
            new Rule(
                    "INVALID_ARRAY_INDEX(_IN_ELEMENT_AT)?|INVALID_BITMAP_POSITION",
                    SPARK + "SparkArrayIndexOutOfBoundsException",
                    "java.lang.ArrayIndexOutOfBoundsException"),
            new Rule(
                    "CANNOT_PARSE_TIMESTAMP|DATETIME_FIELD_OUT_OF_BOUNDS|INVALID_TIMEZONE|"
                            + "INVALID_FRACTION_OF_SECOND",
                    SPARK + "SparkDateTimeException",
                    "java.time.DateTimeException"),
            new Rule("INCONSISTENT_BEHAVIOR_CROSS_VERSION", SPARK + "SparkUpgradeException"),
            new Rule("SQL_CONF_NOT_FOUND", SPARK + "SparkNoSuchElementException"),
            new Rule(
                    "STREAMING_OUTPUT_MODE\\.INVALID|"
                            + "INVALID_CONF_VALUE|ILLEGAL_.*|INVALID_URL|INVALID_FORMAT|INVALID_INTERVAL_FORMAT|"
                            + "INVALID_DATETIME_PATTERN|CANNOT_DECODE_URL|"
                            + "CONVERSION_INVALID_INPUT|INVALID_UTF8_STRING|"
                            + "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION|NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION|"
                            + "INVALID_PARAMETER_VALUE\\.(CHARSET|BIT_POSITION_RANGE)",
                    SPARK + "SparkIllegalArgumentException",
                    "java.lang.IllegalArgumentException"),
            new Rule("CONNECT_INVALID_PLAN", SPARK + "sql.connect.common.InvalidPlanInput"),
            new Rule(
                    SqlError.REFUSED,
                    SPARK + "SparkUnsupportedOperationException",
                    "java.lang.UnsupportedOperationException"),
            new Rule(
                    "USER_RAISED_EXCEPTION|DUPLICATED_MAP_KEY|NULL_MAP_KEY|INVALID_INDEX_OF_ZERO|"
                            + "INVALID_PARAMETER_VALUE|INVALID_VARIANT_.*|NOT_NULL_ASSERT_VIOLATION|"
                            + "EXCEED_LIMIT_LENGTH|SCALAR_SUBQUERY_TOO_MANY_ROWS|INVALID_REGEXP_REPLACE|"
                            + "COLLECTION_SIZE_LIMIT_EXCEEDED|(HLL|THETA|APPROX_TOP_K)_.*|"
                            + "KLL_INVALID_INPUT_SKETCH_BUFFER",
                    SPARK + "SparkRuntimeException"),
            new Rule(
                    "PYTHON_WORKER_.*|COMPARATOR_RETURNS_NULL|"
                            + "FAILED_READ_FILE|MALFORMED_.*|TASK_WRITE_FAILED|OPERATION_CANCELED|"
                            + "INVALID_HANDLE|INVALID_CURSOR|INTERNAL_ERROR|UNABLE_TO_ACQUIRE_MEMORY|"
                            + "DUCKDB_ERROR|DELTA_(VIOLATE_.*|NOT_NULL_CONSTRAINT_VIOLATED|CONCURRENT_.*)",
                    SPARK + "SparkException"),
            new Rule(
                    "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE|DELTA_CANNOT_MODIFY_APPEND_ONLY",
                    SPARK + "SparkUnsupportedOperationException",
                    "java.lang.UnsupportedOperationException"));

    private ExceptionClasses() {}

    /** The exception's class, and those that it extends. */
    static List<String> of(MiniLakeException failure) {
        String name = failure.errorClass().orElse(null);
        if (name == null) {
            return GENERAL;
        } else if (name.equals("CAST_INVALID_INPUT")
                && !failure.getMessage().matches("(?s).*cast to \"(\\w*INT|FLOAT|DOUBLE|DECIMAL).*")) {
            name = failure.getMessage().matches("(?s).*cast to \"(DATE|TIMESTAMP).*")
                    ? "CANNOT_PARSE_TIMESTAMP"
                    : SqlError.USER_RAISED;
        }
        for (Rule rule : RULES) {
            if (rule.errorClasses().matcher(name).matches()) {
                return rule.exceptions();
            }
        }
        return ANALYSIS;
    }

    /** That of a Python function is its traceback alone, from which clients recover the exception. */
    static String message(MiniLakeException failure) {
        return failure instanceof SqlError error && error.is("PYTHON_EXCEPTION")
                ? error.detail()
                : failure.getMessage();
    }

    /** Whether the JVM client makes this exception from the message, and not from a template. */
    static boolean keepsItsMessage(String exception) {
        return GENERAL.contains(exception) || exception.endsWith(".StreamingQueryException");
    }

    /** Those of the exceptions that the JVM client can make without an error class. */
    static List<String> withoutClass(List<String> exceptions) {
        List<String> plain = exceptions.stream()
                .filter(name -> ANALYSIS.contains(name) || name.startsWith("java."))
                .toList();
        return plain.isEmpty() ? GENERAL : plain;
    }
}
