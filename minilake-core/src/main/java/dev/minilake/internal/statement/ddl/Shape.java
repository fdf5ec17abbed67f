package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that is being altered, or the fields of a struct in it, each with its value in old rows. */
final class Shape {
    final List<TableColumn> columns;
    final List<Expr> values;

    Shape(List<TableColumn> columns, List<? extends Expr> values) {
        this.columns = new ArrayList<>(columns);
        this.values = new ArrayList<>(values);
    }

    int find(String name) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).isNamed(name))
                .findFirst()
                .orElse(-1);
    }

    int position(String name) {
        int position = find(name);
        if (position < 0) {
            throw RowBuilder.unresolved(List.of(name), fields());
        }
        return position;
    }

    /** Adds a column FIRST, AFTER another, or without a placement at the end. */
    void add(TableColumn column, Expr value, Alteration.@Nullable Placement placement) {
        if (find(column.name()) >= 0) {
            throw SqlError.of("FIELD_ALREADY_EXISTS", "The column %s already exists.", SqlError.quote(column.name()));
        }
        int at = placement == null ? columns.size() : placement.after() == null ? 0 : position(placement.after()) + 1;
        columns.add(at, column);
        values.add(at, value);
    }

    Expr remove(int position) {
        columns.remove(position);
        return values.remove(position);
    }

    void setField(int position, Field field) {
        columns.set(position, columns.get(position).withField(field));
    }

    /** Applies {@code edit} to the fields of the struct at {@code path}, or to this shape if the path is empty. */
    void within(List<String> path, Consumer<Shape> edit) {
        if (path.isEmpty()) {
            edit.accept(this);
            return;
        }
        int position = position(path.get(0));
        Field field = columns.get(position).field();
        DataType type = field.type();
        Consumer<Shape> deeper = inner -> inner.within(path.subList(1, path.size()), edit);
        Typed changed = edit(type, values.get(position), deeper, field.name());
        setField(position, field.withType(changed.type));
        values.set(position, changed.value);
    }

    List<Field> fields() {
        return columns.stream().map(TableColumn::field).toList();
    }

    /** A value, with its declared type: that of the expression has lost comments and lengths. */
    private record Typed(DataType type, Expr value) {}

    private static Typed edit(DataType type, Expr value, Consumer<Shape> edit, String name) {
        if (type.kind() == DataType.Kind.STRUCT) {
            Shape inner = new Shape(type.fields().stream().map(TableColumn::of).toList(), Exprs.fields(value));
            edit.accept(inner);
            DataType changed = DataType.struct(inner.fields());
            return new Typed(changed, Exprs.unlessNull(value, Exprs.struct(Types.plain(changed), inner.values)));
        } else if (!Types.isNested(type)) {
            throw SqlError.of("INVALID_FIELD_NAME", "%s is not a struct.", SqlError.quote(name));
        }
        boolean isMap = type.kind() == DataType.Kind.MAP;
        List<Field> parts = isMap
                ? List.of(new Field("key", type.keyType()), new Field("value", type.valueType()))
                : List.of(new Field("element", type.elementType()));
        List<DataType> types = new ArrayList<>();
        Expr changed = Exprs.transform(isMap ? Exprs.entries(value) : value, item -> {
            Shape inner =
                    new Shape(parts.stream().map(TableColumn::of).toList(), isMap ? Exprs.fields(item) : List.of(item));
            edit.accept(inner);
            if (!bare(inner.fields()).equals(bare(parts))) {
                throw SqlError.of(
                        "INVALID_FIELD_NAME",
                        "Only the type of %s can change, or the fields inside.",
                        SqlError.quote(name) + (isMap ? "'s `key` or `value`" : "'s `element`"));
            }
            inner.columns.forEach(part -> types.add(part.type()));
            return isMap
                    ? Exprs.struct(Types.plain(DataType.struct(inner.fields())), inner.values)
                    : inner.values.get(0);
        });
        return isMap
                ? new Typed(DataType.map(types.get(0), types.get(1), type.containsNull()), Exprs.fromEntries(changed))
                : new Typed(DataType.array(types.get(0), type.containsNull()), changed);
    }

    private static List<Field> bare(List<Field> fields) {
        return fields.stream().map(field -> field.withType(DataType.VOID)).toList();
    }
}
