package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.MaintenanceStatement;
import dev.minilake.internal.sql.ast.ObjectType;
import dev.minilake.internal.sql.ast.PipelineStatement;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.delta.DeltaCommands;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.DeltaTables;
import dev.minilake.internal.tables.ingest.FileStorage;
import java.util.List;
import java.util.Locale;

/** Statements about caches, statistics and files. Those that change no answer only check their names. */
public final class Maintenance {
    private Maintenance() {}

    public static Cursor run(StatementContext context, MaintenanceStatement statement) {
        if (statement instanceof MaintenanceStatement.Restore restore) {
            return DeltaCommands.restore(context, restore);
        } else if (statement instanceof MaintenanceStatement.Optimize optimize) {
            return DeltaCommands.optimize(context, optimize);
        } else if (statement instanceof MaintenanceStatement.Vacuum vacuum) {
            return DeltaCommands.vacuum(context, vacuum);
        } else if (statement instanceof MaintenanceStatement.Purge purge) {
            return DeltaCommands.purge(context, purge);
        } else if (statement instanceof MaintenanceStatement.Fsck fsck) {
            return DeltaCommands.fsck(context, fsck);
        } else if (statement instanceof MaintenanceStatement.DropFeature drop) {
            return DeltaCommands.dropFeature(context, drop);
        } else if (statement instanceof MaintenanceStatement.Convert convert) {
            Conversion.run(context, convert);
        } else if (statement instanceof MaintenanceStatement.Repair repair) {
            refresh(context, context.writableTable(repair.table(), "REPAIR TABLE"));
        } else if (statement instanceof MaintenanceStatement.Analyze analyze) {
            if (analyze.table() == null) {
                context.schema(analyze.schema());
            } else {
                Entry table = context.readableTable(analyze.table(), "ANALYZE TABLE");
                analyze.columns().forEach(column -> TableDefinitions.require(table, column));
            }
        } else if (statement instanceof MaintenanceStatement.Refresh refresh) {
            if (refresh.name() != null
                    && refresh.type() == ObjectType.TABLE
                    && context.find(Kind.TABLE, refresh.name())
                            .filter(table -> table.pipelineId().isPresent() && !table.isMaterializedView())
                            .isPresent()) {
                context.facilities()
                        .pipelines()
                        .accept(context, new PipelineStatement.Refresh(null, refresh.name(), false, true));
            } else if (refresh.name() != null) {
                refresh(context, context.require(ObjectStatements.kind(refresh.type()), refresh.name()));
            } else {
                context.facilities().cached().refresh(context, null);
            }
        } else if (statement instanceof MaintenanceStatement.Cache cache) {
            if (cache.query() != null) {
                Views.cache(context, cache.table(), cache.query(), cache.lazy());
            }
            StatementContext after = context.nested(context.parameters());
            Entry table = context.door().open(after.require(Kind.TABLE, cache.table()), Intent.READ);
            if (cache.query() == null && table.isView()) {
                Position position = cache.table().position();
                Query all = Query.of(QueryBody.Select.of(
                        List.of(new Expression.Star(List.of(), List.of(), position)),
                        Relation.Table.of(cache.table()),
                        position));
                Views.failAsCached(context, context.analyzer().query(all), cache.lazy());
            }
            context.facilities().cached().add(table);
            if (!cache.lazy() && table.isStored() && context.catalog().storage(table) instanceof FileStorage) {
                context.open(table).scan();
            }
        } else if (statement instanceof MaintenanceStatement.CacheSelect cache) {
            context.analyzer().query(cache.query());
        } else if (statement instanceof MaintenanceStatement.Uncache uncache) {
            if (uncache.table() == null) {
                context.facilities().cached().remove(context, null);
            } else if (!uncache.ifExists()
                    || context.find(Kind.TABLE, uncache.table()).isPresent()) {
                context.facilities().cached().remove(context, context.require(Kind.TABLE, uncache.table()));
            }
        } else {
            throw SqlError.unsupported(statement.getClass().getSimpleName().toUpperCase(Locale.ROOT));
        }
        return Cursor.empty();
    }

    private static void refresh(StatementContext context, Entry entry) {
        context.facilities().cached().refresh(context, entry);
        if (DeltaTables.isDelta(entry)) {
            context.locked(entry.name(), () -> {
                context.saveDefinition(entry);
                return entry;
            });
        }
    }
}
