package dev.minilake.catalog;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables and views of a lake. Unlike Databricks, {@link #create(Doc)} also makes managed tables and views. */
public interface Tables extends Securables<Table> {
    /** Creates the empty managed table {@code catalog.schema.name}. */
    Table create(String fullName, Column... columns);

    /** Creates the view {@code catalog.schema.name}; names in {@code query} are relative to its schema. */
    Table createView(String fullName, String query);

    /** The tables and views of a schema, by name. */
    List<Table> list(String catalog, String schema);

    /** A page of {@link #list(String, String)}. */
    Page<Table> list(String catalog, String schema, PageRequest page);

    /** The {@code TableSummary} of each table of a catalog whose names match the LIKE patterns; null matches all. */
    Page<Doc> summaries(
            String catalog, @Nullable String schemaPattern, @Nullable String tablePattern, PageRequest page);
}
