package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.FunctionContext;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the analyzer asks of the session and the catalog. */
public interface Environment extends FunctionContext {
    /** What a name in FROM stands for. */
    sealed interface Relation {
        /** The full name, by any ending of which its columns can be qualified. */
        List<String> name();

        List<DataType.Field> columns();
    }

    /** Rows that DuckDB can read. */
    record Table(List<String> name, List<DataType.Field> columns, Plan.Source source) implements Relation {}

    /**
     * Rows from files. The source has one more column, {@code _metadata}, which a star leaves out.
     */
    record Files(List<String> name, List<DataType.Field> columns, DataType metadata, Plan.Source source)
            implements Relation {}

    /** Rows held in Java, as those of information_schema are. */
    record Rows(List<String> name, List<DataType.Field> columns, List<@Nullable Object[]> rows) implements Relation {}

    /**
     * A view, whose text is resolved in {@code home}. Its columns are the query's columns named {@code sourceColumns},
     * or by position where that is empty, cast to the declared types. If it {@code hidesRows}, the reader's expressions
     * must not see those that it leaves out, since an error would show them.
     *
     */
    record View(
            List<String> name,
            List<DataType.Field> columns,
            List<String> sourceColumns,
            String text,
            Environment home,
            SchemaMode mode,
            boolean hidesRows)
            implements Relation {}

    /** A view of a DataFrame. Without {@code columns}, it has those that the rows have. */
    record Tree(List<String> name, List<DataType.Field> columns, FrameStep rows) implements Relation {}

    /** A metric view, whose YAML is resolved in {@code home}. It hides rows as a {@link View} does. */
    record MetricView(List<String> name, List<DataType.Field> columns, String yaml, Environment home, boolean hidesRows)
            implements Relation {}

    /** What a view does when the columns of its query have changed. */
    enum SchemaMode {
        /** Casts them to the declared types, if that can lose nothing. */
        BINDING,
        /** Casts them to the declared types. */
        COMPENSATION,
        /** Takes their types. */
        TYPE_EVOLUTION,
        /** Takes them as they are. */
        EVOLUTION;

        public boolean evolves() {
            return this == TYPE_EVOLUTION || this == EVOLUTION;
        }
    }

    /** A parameter of a SQL function, with the text of its default. */
    record RoutineParameter(
            String name, DataType type, @Nullable String defaultText) {}

    /**
     * A SQL function, whose body is resolved in {@code home}.
     *
     * @param returns the result type; for a table function a struct of its columns; null to take the body's
     * @param body an expression, or a query
     * @param external makes the call instead, if the body is in another language
     */
    record Routine(
            List<String> name,
            List<RoutineParameter> parameters,
            @Nullable DataType returns,
            boolean table,
            String body,
            Environment home,
            @Nullable Function<List<Expr>, Expr> external) {}

    /** VERSION AS OF or TIMESTAMP AS OF, with its value computed. */
    record AsOf(boolean byVersion, Expr.Literal value) {}

    /** The table or view of that name; fails with TABLE_OR_VIEW_NOT_FOUND. */
    Relation relation(List<String> name, @Nullable AsOf asOf, Map<String, String> options);

    /** A table function that needs the lake, such as {@code read_files}. Named arguments are keyed in lower case. */
    default @Nullable Relation tableFunction(String name, List<Argument> positional, Map<String, Argument> named) {
        return null;
    }

    /** {@code STREAM name}. */
    default Relation stream(List<String> name, Map<String, String> options) {
        throw streamsOutside();
    }

    /** The rows, with the WATERMARK that follows them. */
    default FrameStep watermarked(dev.minilake.internal.sql.ast.Relation rows, Expression time, String delay) {
        throw streamsOutside();
    }

    /** Whether the current catalog is {@code hive_metastore}, which has {@code input_file_name}. */
    default boolean isOutsideUnityCatalog() {
        return false;
    }

    static SqlError streamsOutside() {
        return SqlError.unsupported("streaming reads outside a streaming table or a pipeline");
    }

    /** {@code event_log(TABLE(name))}. */
    default Relation eventLog(List<String> table) {
        throw SqlError.unsupported("event_log here");
    }

    /** The rows of DESCRIBE HISTORY, or else of DESCRIBE DETAIL. */
    Relation description(List<String> table, boolean history, @Nullable Integer limit);

    /** The SQL function of that name, if there is one. */
    @Nullable
    Routine routine(List<String> name);

    /** The function of that name that the session's client wrote, if there is one. It hides a built-in one. */
    default @Nullable UserFunction userFunction(List<String> name) {
        return null;
    }

    /** The value of the session variable of that name ({@code v}, {@code session.v}), if there is one. */
    @Nullable
    Expr variable(List<String> name);

    /** The value bound to a marker; fails with UNBOUND_SQL_PARAMETER. */
    Expr parameter(Expression.Parameter marker);
}
