package dev.minilake.internal.services.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.document.RequestFields;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.services.warehouse.StatementRequest.ResultOptions;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import dev.minilake.warehouse.ResultChunk;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a statement, cut into chunks that each fit in a small heap. */
final class StoredResult {
    private static final int CHUNK_BYTES = 8 << 20;
    private static final int CHUNK_CELLS = 500_000;
    private static final long INLINE_BYTES = 25L << 20;
    // Two quotes and a comma. With them, the packed size of a cell is close to its size in JSON.
    private static final int CELL_OVERHEAD = 3;

    private record Extent(long rowOffset, int rowCount, ChunkStore.Stored bytes) {}

    private final List<DataType.Field> columns;
    private final ResultOptions options;
    private final ZoneId zone;
    private final List<Extent> extents = new ArrayList<>();
    private long rowCount;
    private int rowsInChunk;
    private long size;
    private boolean truncated;
    private Doc manifest = Doc.EMPTY;

    StoredResult(List<DataType.Field> columns, ResultOptions options, ZoneId zone) {
        this.columns = columns;
        this.options = options;
        this.zone = zone;
    }

    /** Reads the cursor up to the limits. After a failure, {@link #free()} is still due. */
    void fill(Cursor cursor, ChunkStore store) {
        RowEncoder chunk = new RowEncoder();
        cursor.readWhile(row -> take(row, chunk, store));
        if (rowsInChunk > 0) {
            add(chunk, store);
        }
        manifest = describe();
    }

    /** False if the row is past a limit. */
    private boolean take(@Nullable Object[] row, RowEncoder chunk, ChunkStore store) {
        int start = chunk.size();
        chunk.writeRow(columns, Arrays.asList(row));
        size += chunk.size() - start + (long) CELL_OVERHEAD * row.length;
        if (rowCount + rowsInChunk == options.rowLimit() || size > options.byteLimit()) {
            chunk.truncate(start);
            truncated = true;
            return false;
        }
        if (size > INLINE_BYTES && options.inline()) {
            throw new MiniLakeException(
                    ErrorCode.BAD_REQUEST,
                    "Inline byte limit exceeded: an INLINE result can have at most " + INLINE_BYTES
                            + " bytes. Use the disposition EXTERNAL_LINKS, or set row_limit or byte_limit.");
        }
        rowsInChunk++;
        if (chunk.size() >= CHUNK_BYTES || (long) rowsInChunk * row.length >= CHUNK_CELLS) {
            add(chunk, store);
        }
        return true;
    }

    private void add(RowEncoder chunk, ChunkStore store) {
        extents.add(new Extent(rowCount, rowsInChunk, store.put(chunk.toByteArray())));
        rowCount += rowsInChunk;
        rowsInChunk = 0;
        chunk.truncate(0);
    }

    Doc manifest() {
        return manifest;
    }

    private Doc describe() {
        List<Doc> chunks = new ArrayList<>();
        for (Extent extent : extents) {
            chunks.add(
                    Doc.of("chunk_index", chunks.size(), "row_offset", extent.rowOffset, "row_count", extent.rowCount));
        }
        List<Doc> infos = new ArrayList<>();
        columns.forEach(column -> infos.add(describe(column, infos.size())));
        Doc schema = Doc.of("column_count", infos.size()).withOptional("columns", infos.isEmpty() ? null : infos);
        return Doc.of(
                        "format",
                        options.format(),
                        "schema",
                        schema,
                        "total_chunk_count",
                        chunks.size(),
                        "total_row_count",
                        rowCount,
                        "truncated",
                        truncated)
                .withOptional("chunks", chunks.isEmpty() ? null : chunks)
                // Whoever encodes the chunks adds their sizes.
                .withOptional("total_byte_count", chunks.isEmpty() && !options.inline() ? 0 : null);
    }

    ResultChunk chunk(long index) {
        if (index < 0 || index >= extents.size()) {
            throw RequestFields.invalid(
                    "The result has " + extents.size() + " chunks, so no chunk_index " + index + ".");
        }
        Extent extent = extents.get((int) index);
        return new PackedChunk(
                (int) index,
                index == extents.size() - 1,
                extent.rowOffset,
                extent.rowCount,
                options,
                columns,
                zone,
                extent.bytes.read());
    }

    List<DataType.Field> columns() {
        return columns;
    }

    ZoneId zone() {
        return zone;
    }

    long rowCount() {
        return rowCount;
    }

    /** The rows from one that exists to the end of its chunk. */
    Iterator<List<@Nullable Object>> rowsFrom(long rowOffset) {
        int index = extents.size() - 1;
        while (extents.get(index).rowOffset > rowOffset) {
            index--;
        }
        Iterator<List<@Nullable Object>> rows = chunk(index).rows().iterator();
        for (long i = extents.get(index).rowOffset; i < rowOffset; i++) {
            rows.next();
        }
        return rows;
    }

    void free() {
        extents.forEach(extent -> extent.bytes.free());
        extents.clear();
    }

    private static Doc describe(DataType.Field column, int position) {
        DataType type = column.type();
        Doc info = Doc.of(
                "name",
                column.name(),
                "type_text",
                type.toString(),
                "type_name",
                TypeJson.name(type),
                "position",
                position);
        return switch (type.kind()) {
            case DECIMAL -> info.with("type_precision", type.precision()).with("type_scale", type.scale());
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
                info.with("type_interval_type", type.toString().substring("INTERVAL ".length()));
            default -> info;
        };
    }
}
