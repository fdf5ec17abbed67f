package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckErrors;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.delta.log.Piece;
import dev.minilake.internal.tables.parquet.Conversions;
import dev.minilake.internal.tables.parquet.JulianDates;
import dev.minilake.internal.tables.parquet.SchemaField;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Has DuckDB write rows with these fields, as {@code c0}, {@code c1} and so on, in the form of a table's data files.
 */
record ParquetOutput(Metadata metadata, List<SchemaField> fields) implements Piece.Writer {
    record Written(String file, long rows, long size, Map<?, ?> statistics) {}

    @Override
    public Doc write(Operation operation, String rows, Path file) {
        return facts(copy(operation, "SELECT " + items(operation) + " FROM " + rows, file, "")
                .get(0));
    }

    Doc facts(Written written) {
        return Doc.of("size", written.size, "stats", FileStatistics.json(metadata, written.rows, written.statistics));
    }

    private List<SchemaField> stored() {
        List<SchemaField> partitions = metadata.partitionFields();
        return fields.stream()
                .filter(field -> field.isStored()
                        && (!partitions.contains(field) || metadata.enables(TableProperties.STORED_PARTITIONS)))
                .toList();
    }

    String items(Operation operation) {
        Conversions conversions = new Conversions(operation.runner());
        return stored().stream()
                .map(field -> conversions.store("c" + fields.indexOf(field), field) + " AS "
                        + DuckTypes.name(field.physicalName()))
                .collect(Collectors.joining(", "));
    }

    /** SQL that gives a number, and fails in a row that could not be written later. It reads the fields by position. */
    String ifWritable(Operation operation, String number) {
        Conversions conversions = new Conversions(operation.runner());
        String early = stored().stream()
                .filter(field -> Types.contains(field.type(), Types::isTimestamp))
                .map(field -> conversions.isTooEarly(
                        Conversions.cast("#" + (fields.indexOf(field) + 1), field.type()), field.type()))
                .collect(Collectors.joining(" OR "));
        return early.isEmpty()
                ? number
                : "CASE WHEN " + early + " THEN error('timestamp out of range') ELSE " + number + " END";
    }

    List<Written> copy(Operation operation, String query, Path target, String options) {
        String ids = metadata.isMapped() ? ", FIELD_IDS {" + String.join(", ", fieldIds(stored())) + "}" : "";
        String sql = "COPY (" + query + ") TO " + DuckTypes.text(target.toString())
                + " (FORMAT parquet, COMPRESSION snappy, RETURN_STATS, KV_METADATA {" + JulianDates.GREGORIAN_NOTE + "}"
                + ids + options + ")";
        List<Written> files = new ArrayList<>();
        try (Statement statement = operation.executed(sql)) {
            try (ResultSet result = statement.getResultSet()) {
                while (result.next()) {
                    files.add(new Written(result.getString(1), result.getLong(2), result.getLong(3), (Map<?, ?>)
                            result.getObject(5)));
                }
            }
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
        return files;
    }

    private static List<String> fieldIds(List<SchemaField> fields) {
        List<String> entries = new ArrayList<>();
        for (SchemaField field : fields.stream().filter(SchemaField::isStored).toList()) {
            List<String> inner = fieldIds(field.children());
            if (field.id() != null) {
                inner.add(0, "__duckdb_field_id: " + field.id());
            }
            if (!inner.isEmpty()) {
                entries.add(DuckTypes.text(field.physicalName()) + ": {" + String.join(", ", inner) + "}");
            }
        }
        return entries;
    }
}
