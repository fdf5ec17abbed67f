package dev.minilake.internal.statement.dml;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;

/** INSERT OVERWRITE DIRECTORY, which writes a folder as it would a table of plain files. */
final class Directories {
    private Directories() {}

    static Cursor overwrite(StatementContext context, DataStatement.WriteDirectory write, boolean onlyPlans) {
        context.transaction().refuse("COMMAND", "INSERT OVERWRITE DIRECTORY");
        Location folder = context.door().openToOverwrite(context.qualifyPath(write.path()));
        if (write.format().equals("DELTA") || Files.exists(folder.path().resolve("_delta_log"))) {
            throw SqlError.unsupported("a Delta table as a DIRECTORY; write to delta.`path` instead");
        }
        AnalyzedQuery rows = context.analyzer().query(write.source());
        context.requireNoSecret(rows.plan(), "INSERT OVERWRITE DIRECTORY");
        if (onlyPlans) {
            throw new Target.Planned(rows.plan());
        }
        Map<String, String> properties = new LinkedHashMap<>();
        write.options().forEach((key, value) -> properties.put("option." + key, value));
        TableRules.requireDistinct(rows.columns());
        Doc fields = Doc.of(
                "table_type", "EXTERNAL", "data_source_format", write.format(), "storage_location", folder.text());
        Entry table = Entry.of(Kind.TABLE, ObjectName.of(write.format(), folder.text()), fields)
                .withProperties(properties)
                .withColumns(rows.columns().stream().map(TableColumn::of).toList());
        context.evaluator().computeAhead(rows.plan());
        String query = context.runner().sql(rows.plan());
        context.locked(table.name(), () -> context.open(table).write(new Change("WRITE", true, null, null, query)));
        return Cursor.empty();
    }
}
