package dev.minilake.servlet.internal.rows;

import dev.minilake.sql.DataType;
import dev.minilake.warehouse.ResultChunk;
import java.nio.charset.StandardCharsets;

/** The formats that a chunk is downloaded in. */
public enum ChunkFormat {
    JSON_ARRAY("application/json"),
    CSV("text/csv; charset=utf-8"),
    ARROW_STREAM("application/vnd.apache.arrow.stream");

    public final String contentType;

    ChunkFormat(String contentType) {
        this.contentType = contentType;
    }

    public static ChunkFormat of(ResultChunk chunk) {
        return valueOf(chunk.format());
    }

    public byte[] encode(ResultChunk chunk) {
        return switch (this) {
            case JSON_ARRAY -> chunk.json(false);
            case CSV -> csv(chunk).getBytes(StandardCharsets.UTF_8);
            case ARROW_STREAM -> ArrowStream.encode(chunk.columns(), chunk.timeZone(), chunk.rows());
        };
    }

    private static String csv(ResultChunk chunk) {
        StringBuilder out = new StringBuilder();
        if (chunk.index() == 0) {
            Csv.appendRow(chunk.columns().stream().map(DataType.Field::name).toList(), out);
        }
        chunk.textRows().forEach(row -> Csv.appendRow(row, out));
        return out.toString();
    }
}
