package dev.minilake.internal.catalog;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The full name of an object, in lower case. No part of a stored name has a dot, so its text is unambiguous. */
public record ObjectName(List<String> parts) {
    public static final String MAIN = "main";
    public static final String HIVE_METASTORE = "hive_metastore";
    public static final String DEFAULT = "default";
    public static final String SYSTEM = "system";
    public static final String INFORMATION_SCHEMA = "information_schema";

    private static final int MAX_LENGTH = 255;
    private static final List<String> FORMS = List.of("catalog", "catalog.schema", "catalog.schema.name");

    public ObjectName {
        String[] folded = new String[parts.size()];
        for (int i = 0; i < folded.length; i++) {
            folded[i] = fold(parts.get(i));
        }
        parts = List.of(folded);
    }

    public static ObjectName of(String... parts) {
        return new ObjectName(List.of(parts));
    }

    /** Reads a full name as the REST API spells it. */
    public static ObjectName parse(Kind kind, String fullName) {
        List<String> parts = List.of(fullName.split("\\.", -1));
        if (parts.size() != kind.depth || parts.contains("")) {
            throw new MiniLakeException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "'" + fullName + "' is not the full name of a " + kind.noun() + ", which has the form "
                            + FORMS.get(kind.depth - 1) + ".");
        }
        return new ObjectName(parts);
    }

    /** The form in which names, of columns too, are compared. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public String catalog() {
        return parts.get(0);
    }

    public String schema() {
        return parts.get(1);
    }

    /** The last part. */
    public String simple() {
        return parts.get(parts.size() - 1);
    }

    public ObjectName parent() {
        return new ObjectName(parts.subList(0, parts.size() - 1));
    }

    public ObjectName child(String name) {
        List<String> longer = new ArrayList<>(parts);
        longer.add(name);
        return new ObjectName(longer);
    }

    /** Whether this is {@code other} or lies inside it. */
    public boolean within(ObjectName other) {
        return parts.size() >= other.parts.size()
                && parts.subList(0, other.parts.size()).equals(other.parts);
    }

    /** This name once its ancestor, or itself, is called {@code ancestor}. */
    ObjectName under(ObjectName ancestor) {
        List<String> moved = new ArrayList<>(ancestor.parts);
        moved.addAll(parts.subList(moved.size(), parts.size()));
        return new ObjectName(moved);
    }

    /** Whether MiniLake provides this object, so that users cannot change it. */
    public boolean isBuiltIn() {
        return SYSTEM.equals(catalog()) || (parts.size() > 1 && INFORMATION_SCHEMA.equals(schema()));
    }

    /** Applies Unity Catalog's rule for a new name. */
    void requireValid(Kind kind) {
        String name = simple();
        if (name.isEmpty() || name.length() > MAX_LENGTH || name.codePoints().anyMatch(ObjectName::isForbidden)) {
            throw CatalogError.invalidName(kind, name.length() > MAX_LENGTH ? name.substring(0, 40) + "..." : name);
        }
    }

    /** The name as SQL errors show it. */
    public String quoted() {
        return SqlError.quote(parts);
    }

    // A record's own are slow until the JIT has optimized them, and names are compared all the time.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectName that && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }

    private static boolean isForbidden(int c) {
        return c <= ' ' || c == '.' || c == '/' || c == 0x7F || Character.getType(c) == Character.SURROGATE;
    }

    /** Whether this is outside Unity Catalog. */
    public boolean isLegacy() {
        return HIVE_METASTORE.equals(catalog());
    }
}
