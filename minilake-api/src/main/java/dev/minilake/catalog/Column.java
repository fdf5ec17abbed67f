package dev.minilake.catalog;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/** A column of a table or view: a view of the REST API's {@code ColumnInfo}. */
public final class Column extends Resource {
    /** A view of {@code doc}. */
    public Column(Doc doc) {
        super(doc);
    }

    /** A nullable column for {@link Tables#create(String, Column...)}, such as {@code of("id", "BIGINT")}. */
    public static Column of(String name, String typeText) {
        return new Column(Doc.of("name", name, "type_text", typeText));
    }

    /** This column, refusing NULL. */
    public Column notNull() {
        return new Column(doc().with("nullable", false));
    }

    /** This column with a description. */
    public Column withComment(String comment) {
        return new Column(doc().with("comment", comment));
    }

    /** The name, in the case it was given. */
    public String name() {
        return doc().text("name");
    }

    /** The type in SQL, such as {@code decimal(10,2)}. */
    public String typeText() {
        return doc().text("type_text");
    }

    /** Whether the column takes NULL. */
    public boolean nullable() {
        return doc().findFlag("nullable").orElse(true);
    }

    /** The description. */
    public Optional<String> comment() {
        return doc().findText("comment");
    }

    @Override
    public String toString() {
        return name() + " " + typeText() + (nullable() ? "" : " NOT NULL");
    }
}
