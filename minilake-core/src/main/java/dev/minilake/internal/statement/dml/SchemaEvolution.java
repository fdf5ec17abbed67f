package dev.minilake.internal.statement.dml;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.statement.context.DeltaReads;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.FieldPaths;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.internal.tables.delta.log.TypeWidening;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** WITH SCHEMA EVOLUTION: gives a table the columns and nested fields that a statement's source has and it lacks. */
final class SchemaEvolution {
    private SchemaEvolution() {}

    /** The source's columns that a MERGE writes: all for a star, and those assigned under their own names. */
    static List<Field> written(Target target, DataStatement.Merge merge) {
        List<Scope.Entry> source =
                target.context.analyzer().relation(merge.source()).scope().columns();
        return source.stream()
                .filter(column -> merge.clauses().stream()
                        .anyMatch(clause -> clause.star()
                                ? clause.except().stream().noneMatch(name -> ends(target.unqualified(name), column))
                                : clause.assignments().stream()
                                        .anyMatch(set -> begins(target.unqualified(set.column()), column))))
                .map(column -> new Field(column.name(), column.column().type()))
                .toList();
    }

    /** The columns that an INSERT may add or widen. By position, only those after the table's last are new. */
    static List<Field> written(Target target, DataStatement.Insert insert) {
        if (!insert.byName()
                && (insert.source().body() instanceof QueryBody.Values
                        || !insert.partition().isEmpty())) {
            return List.of();
        }
        List<Field> source = target.context.analyzer().query(insert.source()).columns();
        if (insert.columns().size() == source.size()) {
            return IntStream.range(0, source.size())
                    .filter(i -> target.rows.find(insert.columns().get(i)) < 0)
                    .mapToObj(i ->
                            new Field(insert.columns().get(i), source.get(i).type()))
                    .toList();
        }
        if (insert.byName()) {
            return source;
        }
        List<Field> own = target.entry().fields();
        return IntStream.range(0, source.size())
                .filter(i -> i >= own.size() || !Types.isNested(own.get(i).type()))
                .mapToObj(i -> i < own.size()
                        ? new Field(own.get(i).name(), source.get(i).type())
                        : source.get(i))
                .toList();
    }

    /** The target with those fields, as part of the statement's transaction. */
    static Target evolve(Target target, List<Field> source) {
        Entry before = target.entry();
        List<Field> fields = widen(target, List.of(), DataType.struct(before.fields()), DataType.struct(source))
                .fields();
        if (fields.equals(before.fields())) {
            return target;
        }
        int width = before.columns().size();
        Entry after = before.withColumns(IntStream.range(0, fields.size())
                .mapToObj(i ->
                        i < width ? before.columns().get(i).withField(fields.get(i)) : TableColumn.of(fields.get(i)))
                .toList());
        TableRules.check(after);
        ColumnRules.check(before.fields(), after);
        if (target.stored() instanceof DeltaTable table) {
            return target.on(table.evolved(after));
        }
        throw DeltaReads.onlyDelta("Schema evolution", before);
    }

    /** A value with the fields of {@code type}. One that it lacks is taken from {@code old}, or else is NULL. */
    static Expr fill(Expr value, DataType type, @Nullable Expr old) {
        if (value.type().kind() != type.kind() || value.type().equals(Types.plain(type))) {
            return value;
        } else if (type.kind() == DataType.Kind.ARRAY) {
            return Exprs.transform(value, element -> fill(element, type.elementType(), null));
        } else if (type.kind() == DataType.Kind.MAP) {
            return Exprs.fromEntries(fill(Exprs.entries(value), DataType.array(Exprs.entryType(type)), null));
        } else if (type.kind() != DataType.Kind.STRUCT) {
            return value;
        }
        List<Field> fields = new ArrayList<>();
        List<Expr> parts = new ArrayList<>();
        for (Field field : type.fields()) {
            int index = StructsByName.indexOf(value.type(), field.name());
            Expr kept = old == null ? Exprs.nullOf(Types.plain(field.type())) : Exprs.field(old, parts.size());
            Expr part = index < 0 ? kept : fill(Exprs.field(value, index), field.type(), old == null ? null : kept);
            fields.add(new Field(field.name(), part.type()));
            parts.add(part);
        }
        return Exprs.unlessNull(value, Exprs.struct(DataType.struct(fields), parts));
    }

    private static DataType widen(Target target, List<String> path, DataType own, DataType given) {
        if (Types.isVoid(own)) {
            return Types.plain(given);
        } else if (own.kind() != given.kind() || !Types.isNested(own)) {
            if (!TableProperties.widensTypes(target.entry()) || !TypeWidening.isAutomatic(own, given)) {
                return own;
            }
            Dependents.requireNone(target.context, target.entry(), path, "DATA_TYPE_MISMATCH");
            return given;
        } else if (own.kind() == DataType.Kind.ARRAY) {
            return DataType.array(
                    widen(target, FieldPaths.child(path, "element"), own.elementType(), given.elementType()),
                    own.containsNull());
        } else if (own.kind() == DataType.Kind.MAP) {
            return DataType.map(
                    widen(target, FieldPaths.child(path, "key"), own.keyType(), given.keyType()),
                    widen(target, FieldPaths.child(path, "value"), own.valueType(), given.valueType()),
                    own.containsNull());
        }
        List<Field> fields = new ArrayList<>(own.fields());
        for (Field field : given.fields()) {
            int index = StructsByName.indexOf(own, field.name());
            if (index < 0) {
                fields.add(Types.plain(field));
            } else {
                Field old = fields.get(index);
                boolean generated = path.isEmpty()
                        && target.rows.column(index).generatedSql().isPresent();
                DataType type = generated
                        ? old.type()
                        : widen(target, FieldPaths.child(path, old.name()), old.type(), field.type());
                fields.set(index, old.withType(type));
            }
        }
        return DataType.struct(fields);
    }

    private static boolean begins(List<String> path, Scope.Entry column) {
        return column.name().equalsIgnoreCase(path.get(0));
    }

    private static boolean ends(List<String> path, Scope.Entry column) {
        return column.name().equalsIgnoreCase(path.get(path.size() - 1));
    }
}
