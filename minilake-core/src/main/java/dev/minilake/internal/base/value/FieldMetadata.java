package dev.minilake.internal.base.value;

import dev.minilake.Doc;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A field's metadata as Spark has it: one document, with the comment in it. */
public final class FieldMetadata {
    private static final String COMMENT = "comment";
    // These spell a field's type, or its place in a Delta table's files, and so do not follow its values.
    private static final Pattern LAYOUT =
            Pattern.compile("__COLLATIONS|__CHAR_VARCHAR_TYPE_STRING|delta\\.(columnMapping\\..*|typeChanges)");

    private FieldMetadata() {}

    public static Doc of(Field field) {
        return field.comment() == null ? field.metadata() : field.metadata().with(COMMENT, field.comment());
    }

    /** The field with this in place of its comment and metadata. */
    public static Field on(Field field, Doc metadata) {
        String comment = metadata.get(COMMENT) instanceof String text ? text : null;
        String[] apart = metadata.keys().stream()
                .filter(key -> COMMENT.equals(key)
                        ? comment != null
                        : LAYOUT.matcher(key).matches())
                .toArray(String[]::new);
        return new Field(
                field.name(),
                field.type(),
                field.nullable(),
                comment,
                apart.length == 0 ? metadata : metadata.without(apart));
    }

    /** The type with the metadata that the fields of {@code model}, which has the same shape, have at any depth. */
    public static DataType like(DataType model, DataType type) {
        List<Field> parts = new ArrayList<>();
        for (Field part : Types.parts(type)) {
            Field wanted = Types.parts(model).get(parts.size());
            parts.add(on(part.withType(like(wanted.type(), part.type())), of(wanted)));
        }
        return Types.withParts(type, parts);
    }

    static boolean agree(List<Field> these, List<Field> those) {
        return IntStream.range(0, these.size()).allMatch(i -> of(these.get(i)).equals(of(those.get(i))));
    }
}
