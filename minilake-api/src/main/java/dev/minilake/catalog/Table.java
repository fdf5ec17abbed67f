package dev.minilake.catalog;

import dev.minilake.Doc;
import java.util.List;
import java.util.Optional;

/** A table or view: a view of the REST API's {@code TableInfo}. */
public final class Table extends Securable {
    /** A view of {@code doc}. */
    public Table(Doc doc) {
        super(doc);
    }

    /** {@code MANAGED}, {@code EXTERNAL} or {@code VIEW}. */
    public String tableType() {
        return doc().text("table_type");
    }

    /** The columns, in order. */
    public List<Column> columns() {
        return doc().docs("columns").stream().map(Column::new).toList();
    }

    /** The query of a view, as it was written. */
    public Optional<String> viewDefinition() {
        return doc().findText("view_definition");
    }

    /** Where the files of the table are, if it has a location. */
    public Optional<String> storageLocation() {
        return doc().findText("storage_location");
    }
}
