package dev.minilake.internal.tables.delta;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.parquet.SchemaField;
import dev.minilake.sql.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The properties that ask for Iceberg's or Hudi's metadata beside the log. MiniLake writes none, so they stay in the
 * catalog: in the log they would promise other engines what the files do not hold.
 */
final class Uniform {
    private static final String FORMATS = "delta.universalformat.enabledformats";
    private static final String COMPAT = "delta.enableicebergcompatv";
    private static final Pattern KEY = Pattern.compile(
            "(?i)delta\\.((enable|feature\\.)IcebergCompatV[123]" + "|universalFormat\\.(enabledFormats|config\\..+))");

    private final Map<String, String> properties = new HashMap<>();

    Uniform(Entry table) {
        table.properties().forEach((key, value) -> properties.put(ObjectName.fold(key), ObjectName.fold(value)));
        if (table.isPath()
                && properties.entrySet().stream()
                        .anyMatch(
                                each -> owns(each.getKey()) && !each.getValue().matches("|false"))) {
            throw SqlError.unsupported(
                    "UniForm's properties on a path, and Databricks too needs a table in the catalog");
        }
    }

    static boolean owns(String key) {
        return KEY.matcher(key).matches();
    }

    /** Whether the table needs column mapping, which a new one is given. */
    boolean isCompatible() {
        return !versions().isEmpty();
    }

    /** Fails unless Databricks would take the properties on a table of this definition. */
    void check(Metadata metadata) {
        List<String> formats = Stream.of(properties.getOrDefault(FORMATS, "").split(",", -1))
                .map(String::strip)
                .filter(format -> !format.isEmpty())
                .toList();
        List<Integer> versions = versions();
        if (!List.of("iceberg", "hudi").containsAll(formats)) {
            throw SqlError.of("INVALID_PARAMETER_VALUE", "UniForm's formats are iceberg and hudi, not %s.", formats);
        } else if (formats.contains("iceberg") && versions.isEmpty()) {
            throw SqlError.of(
                    "DELTA_UNIVERSAL_FORMAT_VIOLATION",
                    "UniForm for Iceberg needs delta.enableIcebergCompatV2 to be true.");
        } else if (versions.isEmpty()) {
            return;
        }
        boolean older = versions.get(0) < 3;
        refuse(versions.size() > 1, "VERSION_MUTUAL_EXCLUSIVE", "only one version can be enabled");
        refuse(!metadata.isMapped(), "WRONG_REQUIRED_TABLE_PROPERTY", "it needs delta.columnMapping.mode = 'name'");
        refuse(
                older && metadata.enables("delta.enableDeletionVectors"),
                "DELETION_VECTORS_SHOULD_BE_DISABLED",
                "deletion vectors must be disabled");
        for (SchemaField field : metadata.fields()) {
            refuse(
                    Types.contains(
                            field.type(), type -> older && (type.equals(DataType.VARIANT) || Types.isVoid(type))),
                    "UNSUPPORTED_DATA_TYPE",
                    "it does not support the type " + field.type());
        }
    }

    private List<Integer> versions() {
        return Stream.of(1, 2, 3)
                .filter(version -> {
                    String value = properties.getOrDefault(COMPAT + version, "false");
                    if (!value.equals("true") && !value.equals("false")) {
                        throw SqlError.of(
                                "INVALID_PARAMETER_VALUE",
                                "delta.enableIcebergCompatV%d is true or false, not '%s'.",
                                version,
                                value);
                    }
                    return Boolean.parseBoolean(value);
                })
                .toList();
    }

    private static void refuse(boolean broken, String subclass, String reason) {
        if (broken) {
            throw SqlError.of(
                    "DELTA_ICEBERG_COMPAT_VIOLATION." + subclass,
                    "The validation of IcebergCompat has failed: %s.",
                    reason);
        }
    }
}
