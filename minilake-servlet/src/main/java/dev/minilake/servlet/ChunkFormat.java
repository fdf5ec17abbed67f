package dev.minilake.servlet;

import dev.minilake.sql.DataType;
import dev.minilake.warehouse.ResultChunk;
import java.nio.charset.StandardCharsets;

/** The formats that a chunk is downloaded in. */
enum ChunkFormat {
    JSON_ARRAY("application/json"),
    CSV("text/csv; charset=utf-8"),
    ARROW_STREAM("application/vnd.apache.arrow.stream");

    final String contentType;

    ChunkFormat(String contentType) {
        this.contentType = contentType;
    }

    static ChunkFormat of(ResultChunk chunk) {
        return valueOf(chunk.format());
    }

    byte[] encode(ResultChunk chunk) {
        return switch (this) {
            case JSON_ARRAY -> JsonRows.array(chunk);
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
