package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Collation;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.sql.ast.ColumnDefinition;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import org.jspecify.annotations.Nullable;

/** DEFAULT COLLATION. An object takes its parent's when it is made, and a table gives its own to new columns. */
final class DefaultCollations {
    private static final String DETAIL = "default_collation";

    private DefaultCollations() {}

    static Entry declare(Entry entry, DataType string) {
        return entry.withDetail(DETAIL, Types.isCollated(string) ? string.collation() : null);
    }

    /** A new object with the collation that is written for it, or else with its parent's. */
    static Entry settle(StatementContext context, Entry draft, @Nullable DataType written) {
        DataType string = written != null ? written : inherited(context, draft);
        if (!Types.isCollated(string) || draft.kind() == Kind.VOLUME) {
            return draft;
        } else if (draft.isPath()) {
            throw SqlError.unsupported("a DEFAULT COLLATION for a path; give each column its own");
        }
        return declare(draft, string);
    }

    /** Fails if the literals in the text of a new object would take a collation, which MiniLake cannot give them. */
    static void requireNone(StatementContext context, Entry draft, @Nullable DataType written, String what) {
        if (Types.isCollated(written != null ? written : inherited(context, draft))) {
            throw SqlError.unsupported(what + " under a DEFAULT COLLATION other than UTF8_BINARY");
        }
    }

    static TableColumn column(Entry table, ColumnDefinition definition) {
        TableColumn column = TableDefinitions.column(definition);
        DataType string = of(table);
        if (!Types.isCollated(string) || (definition.saysBinary() && !Types.isNested(column.type()))) {
            return column;
        } else if (definition.saysBinary()) {
            throw SqlError.unsupported("COLLATE UTF8_BINARY inside a nested type under a DEFAULT COLLATION");
        }
        Field field = column.field();
        return column.withField(field.withType(collated(field.type(), string)));
    }

    /** Delta takes no collation on the keys of a map. */
    private static DataType collated(DataType type, DataType string) {
        if (type.kind() == DataType.Kind.CHAR || type.kind() == DataType.Kind.VARCHAR) {
            throw SqlError.unsupported("CHAR and VARCHAR under a DEFAULT COLLATION");
        }
        return type.equals(DataType.STRING)
                ? string
                : Types.mapChildren(
                        type, (i, part) -> type.kind() == DataType.Kind.MAP && i == 0 ? part : collated(part, string));
    }

    private static DataType inherited(StatementContext context, Entry draft) {
        ObjectName parent = draft.name().parent();
        Kind kind = draft.kind() == Kind.SCHEMA ? Kind.CATALOG : Kind.SCHEMA;
        return context.metastore().find(kind, parent).map(DefaultCollations::of).orElse(DataType.STRING);
    }

    private static DataType of(Entry entry) {
        return entry.details()
                .findText(DETAIL)
                .map(name -> Collation.named(name).type())
                .orElse(DataType.STRING);
    }
}
