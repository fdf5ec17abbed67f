package dev.minilake.internal.tables.ingest;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.FieldCollations;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.tables.parquet.JulianDates;
import dev.minilake.internal.tables.parquet.ParquetFiles;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's schema in a Parquet file's footer, which alone has the comments, metadata and collations of fields. */
final class SparkFooter {
    private static final String KEY = "org.apache.spark.sql.parquet.row.metadata";
    private static final Pattern SOME_METADATA = Pattern.compile("\"metadata\"\\s*:\\s*\\{\\s*\"");
    private static final int TRAILER_BYTES = 8;
    private static final int MOST_BYTES_SEARCHED = 1 << 20;

    private SparkFooter() {}

    /** An option of COPY. Spark trusts this over the file's own schema, in which DuckDB makes every field optional. */
    static String option(List<Field> columns) {
        Doc schema = (Doc) TypeJson.write(Types.plain(DataType.struct(columns)));
        return "KV_METADATA {" + JulianDates.GREGORIAN_NOTE + ", '" + KEY + "': " + DuckTypes.text(schema.toJson())
                + "}";
    }

    /** The file's schema with the footer's metadata. What is damaged or does not fit is passed over. */
    static DataType described(Operation operation, SourceFile file, DataType schema) {
        if (!mayHaveMetadata(file)) {
            return schema;
        }
        List<List<String>> values = operation.texts("SELECT to_base64(value) FROM parquet_kv_metadata("
                + ParquetFiles.list(List.of(file.path())) + ") WHERE key = encode('" + KEY + "') LIMIT 1");
        try {
            return values.isEmpty()
                    ? schema
                    : described(
                            schema,
                            Doc.parse(new String(
                                    Base64.getDecoder().decode(values.get(0).get(0)), StandardCharsets.UTF_8)));
        } catch (MiniLakeException malformed) {
            return schema;
        }
    }

    private static DataType described(DataType type, @Nullable Object json) {
        if (!(json instanceof Doc doc)) {
            return type;
        } else if (type.kind() != DataType.Kind.STRUCT) {
            return Types.mapChildren(
                    type,
                    (i, child) ->
                            described(child, doc.get(Types.parts(type).get(i).name() + "Type")));
        }
        Map<Object, Doc> byName = new HashMap<>();
        if (doc.get("fields") instanceof List<?> fields) {
            for (Object each : fields) {
                if (each instanceof Doc field && field.get("name") instanceof String name) {
                    byName.putIfAbsent(name, field);
                }
            }
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            Doc noted = byName.getOrDefault(field.name(), Doc.EMPTY);
            fields.add(FieldMetadata.on(
                    field.withType(
                            noted.isEmpty()
                                    ? field.type()
                                    : FieldCollations.read(described(field.type(), noted.get("type")), noted)),
                    noted.get("metadata") instanceof Doc metadata ? metadata : Doc.EMPTY));
        }
        return DataType.struct(fields);
    }

    /** Most files have none, and a look at their last bytes takes far less time than a query. */
    private static boolean mayHaveMetadata(SourceFile file) {
        try (FileChannel in = FileChannel.open(file.path())) {
            ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            long end = in.size() - TRAILER_BYTES;
            in.read(trailer, end);
            long length = Math.min(end, Integer.toUnsignedLong(trailer.getInt(0)));
            if (length > MOST_BYTES_SEARCHED) {
                return true;
            }
            ByteBuffer footer = ByteBuffer.allocate((int) length);
            in.read(footer, end - length);
            String text = new String(footer.array(), StandardCharsets.ISO_8859_1);
            return text.contains(KEY) && SOME_METADATA.matcher(text).find();
        } catch (IOException e) {
            throw file.unreadable(e.toString());
        }
    }
}
