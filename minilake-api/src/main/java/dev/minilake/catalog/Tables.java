package dev.minilake.catalog;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables and views of a lake. Unlike Databricks, {@link #create(Doc)} also makes managed tables and views. */
public interface Tables extends Securables<Table> {
    /** Creates the empty managed table {@code catalog.schema.name}. */
    Table create(String fullName, Column... columns);

    /** Creates the view {@code catalog.schema.name}; names in {@code query} are relative to its schema. */
    Table createView(String fullName, String query);

    /**
     * Loads a CSV, JSON or Parquet file into a table, and returns the number of rows. A table that exists gets them
     * by column name and in its own types; otherwise it is created. A bad record fails the load and names its line.
     *
     * @param name {@code catalog.schema.name}, or a name relative to {@code main.default}
     */
    default long load(String name, Path file) {
        return load(name, file, Map.of());
    }

    /**
     * As {@link #load(String, Path)}, with options of {@code read_files} such as {@code dateFormat} or {@code
     * encoding}.
     */
    long load(String name, Path file, Map<String, String> options);

    /** As {@link #load(String, Path)}, for records of one class. A component {@code orderId} fills {@code order_id}. */
    long load(String name, Collection<? extends Record> rows);

    /** The tables and views of a schema, by name. */
    List<Table> list(String catalog, String schema);

    /** A page of {@link #list(String, String)}. */
    Page<Table> list(String catalog, String schema, PageRequest page);

    /** The {@code TableSummary} of each table of a catalog whose names match the LIKE patterns; null matches all. */
    Page<Doc> summaries(
            String catalog, @Nullable String schemaPattern, @Nullable String tablePattern, PageRequest page);
}
