package dev.minilake.internal.statement.context;

import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TIMESTAMP;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Policies;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.internal.tables.delta.ChangeFeed;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.DeltaTables;
import dev.minilake.internal.tables.delta.MetadataColumn;
import dev.minilake.sql.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The ways of reading that only Delta tables have: by path, at an earlier version, and as a feed of changes. */
public final class DeltaReads {
    private DeltaReads() {}

    /** The entry for a name of the form {@code delta.`path`}. */
    static Optional<Entry> atPath(StatementContext context, List<String> name) {
        return isPath(name) ? Optional.of(atPath(context, name.get(1))) : Optional.empty();
    }

    static boolean isPath(List<String> name) {
        return name.size() == 2
                && "delta".equalsIgnoreCase(name.get(0))
                && name.get(1).contains("/");
    }

    private static Entry atPath(StatementContext context, String path) {
        context.transaction().refuse("PATH_BASED_ACCESS", "Naming a table by its path");
        return context.door().open(context.delta().atPath(context.qualifyPath(path)), Intent.READ);
    }

    /** The newest version of a table that must be Delta for the named purpose, with its folder on disk. */
    public static DeltaTable open(StatementContext context, Entry table, String purpose) {
        if (!DeltaTables.isDelta(table)) {
            throw onlyDelta(purpose, table);
        }
        context.transaction()
                .refuse(
                        purpose.startsWith("table_changes")
                                ? "CDF_READ"
                                : "Time travel".equals(purpose) ? "TIME_TRAVEL" : "COMMAND",
                        purpose);
        return ((DeltaTable) context.open(table)).written();
    }

    public static SqlError onlyDelta(String purpose, Entry table) {
        return SqlError.of(
                "DELTA_ONLY_OPERATION",
                "%s is only supported for Delta tables, and %s is not one.",
                purpose,
                table.name().quoted());
    }

    public static DeltaTable asOf(StatementContext context, DeltaTable table, Relation.TimeTravel travel) {
        return asOf(
                context,
                table,
                new Environment.AsOf(travel.byVersion(), context.analyzer().constant(travel.value())));
    }

    public static DeltaTable asOf(StatementContext context, DeltaTable table, Environment.AsOf asOf) {
        // An earlier version may have a masked column under another name.
        new Policies(table.entry()).requireNone("Time travel");
        return asOf.byVersion()
                ? table.at((Long) value(context, asOf.value(), BIGINT))
                : table.at((Instant) value(context, asOf.value(), TIMESTAMP));
    }

    static Environment.Relation relation(StoredTable table) {
        if (table.entry().columns().isEmpty()) {
            throw SqlError.of(
                    "DELTA_READ_TABLE_WITHOUT_COLUMNS",
                    "The table %s has no columns yet. Write to it with mergeSchema, or add some.",
                    table.entry().name().quoted());
        }
        if (table instanceof DeltaTable delta) {
            MetadataColumn source = new MetadataColumn(delta);
            return new Environment.Files(
                    table.entry().name().parts(),
                    table.entry().columns().stream().map(TableColumn::described).toList(),
                    source.type(),
                    source);
        }
        return new Environment.Table(table.entry().name().parts(), table.entry().fields(), table.querySource());
    }

    /** {@code delta_scan(path)}, or {@code table_changes(table, start [, end])} with versions or timestamps. */
    static Environment.Relation function(
            StatementContext context, String name, List<Argument> arguments, Function<List<String>, Entry> tables) {
        boolean scan = "delta_scan".equals(name);
        if (scan ? arguments.size() != 1 : (arguments.size() < 2 || arguments.size() > 3)) {
            throw SqlError.of(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    "The `%s` requires %s positional parameters.",
                    name,
                    scan ? "1" : "2 or 3");
        }
        List<Expr.Literal> values = arguments.stream()
                .map(argument -> context.evaluator().evaluate(argument.expr()))
                .toList();
        String subject = (String) value(context, values.get(0), STRING);
        if (scan) {
            return relation(context.open(atPath(context, subject)));
        }
        Entry entry =
                "table_changes_by_path".equals(name) ? atPath(context, subject) : tables.apply(SqlParser.name(subject));
        context.door().openUnfiltered(entry, Intent.READ, name);
        DeltaTable table = open(context, entry, name);
        long first = version(context, values.get(1), time -> table.history().versionFrom(time));
        long last = values.size() < 3
                ? Long.MAX_VALUE
                : version(context, values.get(2), time -> table.history().versionAt(time, true));
        ChangeFeed feed = new ChangeFeed(table, first, last);
        return new Environment.Table(List.of(name), feed.columns(), (columns, filter) -> feed.scan());
    }

    private static long version(StatementContext context, Expr.Literal bound, Function<Instant, Long> byTime) {
        return Types.isIntegral(bound.type())
                ? (Long) value(context, bound, BIGINT)
                : byTime.apply((Instant) value(context, bound, TIMESTAMP));
    }

    private static Object value(StatementContext context, Expr.Literal given, DataType type) {
        Object value = Coercion.isCastable(given.type(), type)
                ? new ValueCasts(context.zone(), true).cast(given.value(), given.type(), type)
                : null;
        if (value == null) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE", "%s is not a valid %s here.", String.valueOf(given.value()), type);
        }
        return value;
    }
}
