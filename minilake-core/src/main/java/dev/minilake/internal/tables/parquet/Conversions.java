package dev.minilake.internal.tables.parquet;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Variant;
import dev.minilake.internal.engine.duckdb.DuckRunner;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** DuckDB SQL between a column's values and the form that data files hold them in. */
public final class Conversions {
    private final DuckRunner runner;
    private final JulianDates calendar;
    private int lambdas;

    public Conversions(DuckRunner runner) {
        this(runner, JulianDates.NONE);
    }

    Conversions(DuckRunner runner, JulianDates calendar) {
        this.runner = runner;
        this.calendar = calendar;
    }

    public static String cast(String value, DataType type) {
        return "CAST(" + value + " AS " + DuckTypes.of(type) + ")";
    }

    /** A value as files hold it. */
    public String store(String value, SchemaField field) {
        if (!field.isConverted()) {
            return value;
        }
        List<SchemaField> parts = field.children();
        return switch (field.type().kind()) {
            case ARRAY -> transform(value, element -> store(element, parts.get(0)));
            case MAP -> transformMap(value, key -> store(key, parts.get(0)), item -> store(item, parts.get(1)));
            case STRUCT -> {
                List<SchemaField> kept =
                        parts.stream().filter(SchemaField::isStored).toList();
                yield pack(
                        value,
                        kept.stream().map(SchemaField::physicalName).toList(),
                        i -> store(member(value, parts.indexOf(kept.get(i))), kept.get(i)));
            }
            default ->
                pack(
                        value,
                        List.of("value", "metadata"),
                        i -> runner.sql(Exprs.java(
                                "variant part " + i,
                                DataType.BINARY,
                                row -> i == 0
                                        ? VariantBinary.value(variant(row))
                                        : VariantBinary.metadata(variant(row)),
                                List.of(Exprs.exact(DataType.VARIANT, value)))));
        };
    }

    /** A condition that a value has a timestamp which no file can take. */
    public String isTooEarly(String value, DataType type) {
        if (!Types.contains(type, Types::isTimestamp)) {
            return "false";
        }
        return switch (type.kind()) {
            case ARRAY -> "list_bool_or(" + transform(value, item -> isTooEarly(item, type.elementType())) + ")";
            case MAP -> isTooEarly("map_entries(" + value + ")", DataType.array(Exprs.entryType(type)));
            case STRUCT ->
                IntStream.range(0, type.fields().size())
                        .mapToObj(i -> isTooEarly(
                                member(value, i), type.fields().get(i).type()))
                        .collect(Collectors.joining(" OR ", "(", ")"));
            default -> "epoch_us(" + value + ") < " + DateTimes.FIRST_MIDNIGHT;
        };
    }

    /** The value of a field, from a struct that is stored as {@code parent}; {@code members} gives its fields. */
    String load(IntFunction<String> members, FileColumn parent, SchemaField field, boolean byId) {
        int position = parent.find(field, byId);
        return cast(
                position < 0
                        ? "NULL"
                        : load(members.apply(position), parent.children().get(position), field, byId),
                field.type());
    }

    private String load(String value, FileColumn stored, SchemaField field, boolean byId) {
        List<SchemaField> parts = field.children();
        if (Types.isNested(field.type()) && needsNoRebuild(stored, field)) {
            return value;
        }
        return switch (field.type().kind()) {
            case ARRAY -> transform(value, element -> load(element, stored.element(), parts.get(0), byId));
            case MAP ->
                transformMap(
                        value,
                        key -> load(key, stored.children().get(0).children().get(0), parts.get(0), byId),
                        item -> load(item, stored.children().get(0).children().get(1), parts.get(1), byId));
            case STRUCT ->
                pack(
                        value,
                        parts.stream().map(SchemaField::name).toList(),
                        i -> load(position -> member(value, position), stored, parts.get(i), byId));
            case VARIANT -> loadVariant(value, stored);
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> calendar.load(runner, value, stored, field.type());
            default -> value;
        };
    }

    private boolean needsNoRebuild(FileColumn stored, SchemaField field) {
        // A plain column under a nested type is all NULL: it was VOID when the file was written.
        boolean plain = stored.children().isEmpty() && !stored.repeated();
        return plain
                || field.children().isEmpty()
                || (calendar.equals(JulianDates.NONE)
                        && !field.isConverted()
                        && stored.dataType(unknown -> DataType.VOID).equals(field.type()));
    }

    private String loadVariant(String value, FileColumn stored) {
        DataType parts = stored.structType(unknown -> {
            throw SqlError.unsupported("a variant that holds the Parquet type " + unknown.type());
        });
        return runner.sql(Exprs.java(
                List.of("variant from parts", parts),
                DataType.VARIANT,
                row -> StoredVariants.read((List<?>) Objects.requireNonNull(row.get(0)), parts),
                List.of(Exprs.sql(parts, value))));
    }

    private static Variant variant(Args row) {
        return (Variant) Objects.requireNonNull(row.get(0));
    }

    private static String member(String struct, int position) {
        return "struct_extract_at(" + struct + ", " + (position + 1) + ")";
    }

    private static String pack(String source, List<String> names, IntFunction<String> values) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> DuckTypes.name(names.get(i)) + " := " + values.apply(i))
                .collect(Collectors.joining(", ", "CASE WHEN " + source + " IS NOT NULL THEN struct_pack(", ") END"));
    }

    private String transform(String list, UnaryOperator<String> change) {
        String item = "item" + ++lambdas;
        return "list_transform(" + list + ", lambda " + item + ": " + change.apply(item) + ")";
    }

    private String transformMap(String map, UnaryOperator<String> key, UnaryOperator<String> value) {
        return "map_from_entries("
                + transform(
                        "map_entries(" + map + ")",
                        entry -> "{'key': " + key.apply(member(entry, 0)) + ", 'value': "
                                + value.apply(member(entry, 1)) + "}")
                + ")";
    }
}
