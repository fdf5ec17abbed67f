package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Expands {@code *}, {@code table.*} and {@code struct.*}, less their EXCEPT lists. */
final class Stars {
    private final Surroundings context;
    private final Names names;

    Stars(Surroundings context, Names names) {
        this.context = context;
        this.names = names;
    }

    List<Argument> expand(Expression.Star star) {
        List<String> qualifier = star.qualifier();
        List<Scope.Entry> entries =
                qualifier.isEmpty() ? names.scope().columns() : names.scope().columnsOf(qualifier);
        Argument struct = entries.isEmpty() && !qualifier.isEmpty() ? names.find(qualifier) : null;
        Outer outer = context.outer();
        if (entries.isEmpty() && struct == null && outer != null && !qualifier.isEmpty()) {
            entries = outer.columnsOf(qualifier);
        }
        entries.forEach(entry -> MetricViews.refuseMeasure(context, entry));
        List<Argument> columns = struct != null
                ? fieldsOf(struct)
                : entries.stream().map(Stars::argument).toList();
        if (columns.isEmpty() && struct == null && (outer == null || !qualifier.isEmpty())) {
            throw qualifier.isEmpty()
                    ? SqlError.of("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in a query without columns.")
                    : SqlError.of(
                            "CANNOT_RESOLVE_STAR_EXPAND",
                            "Cannot resolve %s.* given input columns %s.",
                            SqlError.quote(qualifier),
                            names.scope().names());
        }
        if (star.except().isEmpty()) {
            return columns;
        }
        Scope scope = struct == null
                ? new Scope(entries, List.of())
                : Scope.of(
                        List.of(),
                        columns.stream().map(Argument::columnName).toList(),
                        context.newColumns(columns.stream()
                                .map(column -> column.expr().typing())
                                .toList()));
        Map<Integer, List<List<String>>> removed = new HashMap<>();
        for (Name except : star.except()) {
            List<String> name = context.name(except);
            Scope.Match match = scope.find(name);
            if (match == null) {
                throw scope.unresolved(name).at(except.position());
            }
            add(removed, scope.columns().indexOf(match.entry()), name.subList(match.parts(), name.size()));
        }
        return without(columns, removed);
    }

    static Argument argument(Scope.Entry entry) {
        return new Argument(entry.column(), entry.name(), entry.name(), false, null);
    }

    private static List<Argument> fieldsOf(Argument struct) {
        if (struct.type().kind() != Kind.STRUCT) {
            throw SqlError.of(
                    "CANNOT_RESOLVE_STAR_EXPAND",
                    "Can only star expand a struct, and \"%s\" is \"%s\".",
                    struct.text(),
                    struct.type());
        }
        return FieldAccess.all(struct);
    }

    private static void add(Map<Integer, List<List<String>>> removed, int index, List<String> path) {
        removed.computeIfAbsent(index, unused -> new ArrayList<>()).add(path);
    }

    /** {@code removed} holds, for a column's index, the paths to take out of it; an empty path is the whole column. */
    private static List<Argument> without(List<Argument> columns, Map<Integer, List<List<String>>> removed) {
        List<Argument> kept = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Argument column = columns.get(i);
            List<List<String>> paths = removed.getOrDefault(i, List.of());
            if (paths.isEmpty()) {
                kept.add(column);
            } else if (!paths.contains(List.<String>of())) {
                kept.add(column.with(withoutFields(column, paths)));
            } else if (paths.size() > 1) {
                throw SqlError.of(
                        "EXCEPT_OVERLAPPING_COLUMNS",
                        "Columns in an EXCEPT list must be distinct and non-overlapping.");
            }
        }
        return kept;
    }

    private static Expr withoutFields(Argument struct, List<List<String>> paths) {
        if (struct.type().kind() != Kind.STRUCT) {
            throw SqlError.of(
                    "EXCEPT_NESTED_COLUMN_INVALID_TYPE", "EXCEPT column \"%s\" is not a struct.", struct.text());
        }
        Map<Integer, List<List<String>>> removed = new HashMap<>();
        paths.forEach(
                path -> add(removed, FieldAccess.indexOf(struct.type(), path.get(0)), path.subList(1, path.size())));
        List<Argument> kept = without(FieldAccess.all(struct), removed);
        DataType type = DataType.struct(
                kept.stream().map(field -> field.asField(field.columnName())).toList());
        return Exprs.struct(type, kept.stream().map(Argument::expr).toList());
    }
}
