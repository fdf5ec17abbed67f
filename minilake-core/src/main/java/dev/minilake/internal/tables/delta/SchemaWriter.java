package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.FieldCollations;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.tables.delta.log.LogSchema;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Spells a table's columns for its log. A field that the old schema has keeps its place in the data files. */
final class SchemaWriter {
    /** Where Spark keeps the declared type of a column that has a CHAR or VARCHAR in it. */
    static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    private final boolean mapped;

    private long lastId;

    SchemaWriter(boolean mapped, long lastId) {
        this.mapped = mapped;

        this.lastId = lastId;
    }

    long lastId() {
        return lastId;
    }

    String write(List<TableColumn> columns, List<Doc> schema, List<Alteration> changes) {
        Object old = struct(schema.stream().map(this::placed).toList());
        for (Alteration change : changes) {
            if (change instanceof Alteration.RenameColumn rename) {
                old = edit(old, rename.column(), field -> field.with("name", rename.to()));
            } else if (change instanceof Alteration.DropColumn drop) {
                old = edit(old, drop.column(), field -> Doc.EMPTY);
            }
        }
        List<Doc> fields = new ArrayList<>();
        for (TableColumn column : columns) {
            Doc before = member(old, column.name());
            boolean sized =
                    Types.contains(column.type(), type -> Types.isString(type) && !type.equals(DataType.STRING));
            Doc metadata = column.metadata()
                    .without(LogSchema.ID, LogSchema.PHYSICAL_NAME, LogSchema.TYPE_CHANGES)
                    .withOptional(DECLARED_TYPE, sized ? TypeJson.text(column.type()) : null)
                    .merge(metadataOf(before).only(LogSchema.ID, LogSchema.PHYSICAL_NAME, LogSchema.TYPE_CHANGES));
            fields.add(field(column.field(), metadata, before));
        }
        return struct(fields).toJson();
    }

    /** No statement changes a nested field's metadata, so the log keeps all that it has, also what is not shown. */
    private Doc nested(Field field, Doc before) {
        return field(field, before.isEmpty() ? TableColumn.usersOwn(field.metadata()) : metadataOf(before), before);
    }

    private Doc field(Field field, Doc metadata, Doc before) {
        Doc own = mapped ? place(metadata, "col-" + UUID.randomUUID()) : metadata;
        List<Doc> widened = new ArrayList<>(own.docs(LogSchema.TYPE_CHANGES));
        Object type = type(field.type(), before.get("type"), "", widened);
        return Doc.of("name", field.name(), "type", type, "nullable", field.nullable())
                .with(
                        "metadata",
                        FieldCollations.write(field, own)
                                .withOptional("comment", field.comment())
                                .withOptional(LogSchema.TYPE_CHANGES, widened.isEmpty() ? null : widened));
    }

    private Object type(DataType type, @Nullable Object before, String path, List<Doc> widened) {
        Doc old = before instanceof Doc nested ? nested : Doc.EMPTY;
        return switch (type.kind()) {
            case STRUCT ->
                struct(type.fields().stream()
                        .map(field -> nested(field, member(old, field.name())))
                        .toList());
            case ARRAY ->
                Doc.of(
                                "type",
                                "array",
                                "elementType",
                                type(type.elementType(), old.get("elementType"), path + ".element", widened))
                        .with("containsNull", old.findFlag("containsNull").orElse(true));
            case MAP ->
                Doc.of("type", "map", "keyType", type(type.keyType(), old.get("keyType"), path + ".key", widened))
                        .with("valueType", type(type.valueType(), old.get("valueType"), path + ".value", widened))
                        .with(
                                "valueContainsNull",
                                old.findFlag("valueContainsNull").orElse(true));
            default -> {
                Object now = TypeJson.write(Types.plain(type));
                DataType was = before == null ? DataType.VOID : Types.plain(TypeJson.read(before));
                if (!Types.isVoid(was) && !was.equals(Types.plain(type))) {
                    widened.add(Doc.of("fromType", before, "toType", now)
                            .withOptional("fieldPath", path.isEmpty() ? null : path.substring(1)));
                }
                yield now;
            }
        };
    }

    /** When mapping is turned on, the fields that are there stay under the names that they have. */
    private Doc placed(Doc field) {
        return mapped
                ? field.with("metadata", place(metadataOf(field), field.text("name")))
                        .with("type", placedType(field.get("type")))
                : field;
    }

    private @Nullable Object placedType(@Nullable Object type) {
        if (!(type instanceof Doc nested)) {
            return type;
        } else if (nested.has("fields")) {
            return struct(nested.docs("fields").stream().map(this::placed).toList());
        }
        Doc result = nested;
        for (String part : List.of("elementType", "keyType", "valueType")) {
            result = result.withOptional(part, placedType(nested.get(part)));
        }
        return result;
    }

    private Doc place(Doc metadata, String physicalName) {
        return metadata.has(LogSchema.ID)
                ? metadata
                : metadata.with(LogSchema.ID, ++lastId).with(LogSchema.PHYSICAL_NAME, physicalName);
    }

    /** Changes the field at a path inside a type; an empty result drops it. */
    private Object edit(Object type, List<String> path, UnaryOperator<Doc> change) {
        if (!(type instanceof Doc nested)) {
            return type;
        }
        List<String> rest = path.subList(1, path.size());
        if (!nested.has("fields")) {
            String part = ObjectName.fold(path.get(0)) + "Type";
            Object inner = nested.get(part);
            return inner == null || rest.isEmpty() ? type : nested.with(part, edit(inner, rest, change));
        }
        List<Doc> fields = new ArrayList<>(nested.docs("fields"));
        int position = fields.indexOf(member(nested, path.get(0)));
        if (position >= 0) {
            Doc field = fields.get(position);

            fields.set(
                    position,
                    rest.isEmpty()
                            ? change.apply(field)
                            : field.with("type", edit(Objects.requireNonNull(field.get("type")), rest, change)));
            fields.removeIf(Doc::isEmpty);
        }
        return struct(fields);
    }

    private static Doc member(Object struct, String name) {
        return ((Doc) struct)
                .docs("fields").stream()
                        .filter(field -> name.equalsIgnoreCase(field.text("name")))
                        .findFirst()
                        .orElse(Doc.EMPTY);
    }

    private static Doc metadataOf(Doc field) {
        return field.findDoc("metadata").orElse(Doc.EMPTY);
    }

    private static Doc struct(List<Doc> fields) {
        return Doc.of("type", "struct", "fields", fields);
    }
}
