package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.ColumnDefinition;
import dev.minilake.internal.sql.ast.Sourced;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a table's definition that CREATE and ALTER share. */
final class TableDefinitions {

    private TableDefinitions() {}

    static TableColumn column(ColumnDefinition definition) {

        TableColumn column = TableColumn.of(
                        new Field(definition.name(), definition.type(), definition.nullable(), definition.comment()))
                .withDefault(text(definition.defaultValue()))
                .withGenerated(text(definition.generatedAs()));
        ColumnDefinition.Identity identity = definition.identity();
        if (identity == null) {
            return column;
        } else if (!definition.type().equals(DataType.BIGINT)) {
            throw SqlError.of(
                    "DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE",
                    "DataType %s is not supported for IDENTITY columns; use BIGINT.",
                    definition.type());
        } else if (identity.step() == 0) {
            throw SqlError.of("IDENTITY_COLUMNS_ILLEGAL_STEP", "IDENTITY column step cannot be 0.");
        }
        return column.withIdentity(
                new TableColumn.Identity(identity.always(), identity.start(), identity.step(), null));
    }

    static List<TableColumn> columns(List<Field> fields) {
        return fields.stream()
                .map(field -> FieldMetadata.on(field, FieldMetadata.of(field).without(FieldMetadata.UNNAMED)))
                .map(field -> TableColumn.of(Types.plain(field)))
                .toList();
    }

    /** Adds the properties that the session gives to each new Delta table. */
    static void addDefaults(SessionState state, Map<String, String> properties) {
        state.settings().forEach((name, value) -> {
            if (name.startsWith(SessionState.PROPERTY_DEFAULTS)) {
                String key = TableProperties.check(
                        "delta." + name.substring(SessionState.PROPERTY_DEFAULTS.length()), value);
                if (properties.keySet().stream().noneMatch(key::equalsIgnoreCase)) {
                    properties.put(key, value);
                }
            }
        });
    }

    static @Nullable String text(@Nullable Sourced<?> source) {
        return source == null ? null : source.text();
    }

    static TableColumn require(Entry table, String name) {
        return table.column(name).orElseThrow(() -> RowBuilder.unresolved(List.of(name), table.fields()));
    }

    static void requireDefaultsAllowed(Entry table, String statement) {
        if (ColumnRules.appliesTo(table) && !TableProperties.allowsDefaults(table)) {
            throw SqlError.of(
                    "WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED",
                    "Failed to execute %s command because it assigned a column DEFAULT value, but the table"
                            + " feature is not"
                            + " enabled. Set the table property 'delta.feature.allowColumnDefaults' to 'supported'.",
                    statement);
        }
    }

    static Entry withProperties(Entry entry, Map<String, String> properties) {
        Map<String, String> all = new LinkedHashMap<>(entry.properties());
        properties.forEach((key, value) -> {
            if (key.startsWith(Entry.CHECK_PREFIX) && entry.kind() == Kind.TABLE) {
                throw SqlError.of("DELTA_ADD_CONSTRAINTS", "Use ALTER TABLE ADD CONSTRAINT to add CHECK constraints.");
            }
            all.put(key, value);
        });
        return entry.withProperties(all);
    }

    /** Fails unless defaults, generated columns and checks fit the table, whose columns were {@code before}. */
    static void validate(StatementContext context, List<TableColumn> before, Entry table) {
        RowBuilder rows = new RowBuilder(context, table);
        List<Field> plain = table.columns().stream()
                .filter(column -> column.generatedSql().isEmpty())
                .map(TableColumn::field)
                .toList();
        for (int i = 0; i < rows.width(); i++) {
            TableColumn column = rows.column(i);
            if (column.defaultSql().isPresent()) {
                validateDefault(context, rows, i);
            }
            if (column.generatedSql().isPresent()) {
                Scope scope = context.analyzer().scope(table.name().parts(), plain);
                Expr value = steady(
                        rows.stored(column.generatedSql().get(), scope),
                        "DELTA_NON_DETERMINISTIC_EXPRESSION_IN_GENERATED_COLUMN");
                if (before.stream()
                        .noneMatch(old -> old.generatedSql().equals(column.generatedSql())
                                && old.type().equals(column.type()))) {
                    requireGenerates(column, value);
                }
            }
        }
        table.checks().forEach((name, sql) -> {
            Scope scope = context.analyzer().scope(table.name().parts(), table.fields());
            if (!steady(rows.stored(sql, scope), "DELTA_NON_DETERMINISTIC_EXPRESSION_IN_CHECK_CONSTRAINT")
                    .type()
                    .equals(DataType.BOOLEAN)) {
                throw SqlError.of(
                        "DELTA_NON_BOOLEAN_CHECK_CONSTRAINT",
                        "CHECK constraint '%s' (%s) should be a boolean expression.",
                        name,
                        sql);
            }
        });
    }

    private static void requireGenerates(TableColumn column, Expr value) {
        if (column.type().equals(DataType.VARIANT)) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_DATA_TYPE_IN_GENERATED_COLUMN",
                    "VARIANT cannot be the result of a generated column.");
        } else if (!Types.plain(column.type()).equals(Types.plain(value.type()))) {
            throw SqlError.of(
                    "DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH",
                    "The expression type of the generated column %s is %s, but the column type is %s.",
                    column.name(),
                    value.type(),
                    column.type());
        }
    }

    private static void validateDefault(StatementContext context, RowBuilder rows, int position) {
        try {
            Expr value = rows.defaultOf(position);
            if (value.contains(Expr.Subquery.class)) {
                throw SqlError.of("INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "It contains a subquery.");
            }
            context.evaluator().evaluate(value);
        } catch (SqlError e) {
            String reason =
                    e.is("UNRESOLVED_COLUMN") || e.is("UNRESOLVED_ROUTINE") ? "UNRESOLVED_EXPRESSION" : "DATA_TYPE";
            throw SqlError.of(
                    e.is("INVALID_DEFAULT_VALUE") ? e.errorClass().orElseThrow() : "INVALID_DEFAULT_VALUE." + reason,
                    "The column %s has a DEFAULT value %s that is not valid. %s",
                    SqlError.quote(rows.column(position).name()),
                    rows.column(position).defaultSql().orElseThrow(),
                    e.detail());
        }
    }

    private static Expr steady(Expr expr, String errorClass) {
        if (expr.contains(Expr.Subquery.class) || !Exprs.isDeterministic(expr)) {
            throw SqlError.of(errorClass, "A subquery or a non-deterministic expression cannot be used here.");
        }
        return expr;
    }
}
