package dev.minilake.internal.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import dev.minilake.internal.store.DocumentStore;
import dev.minilake.internal.store.Documents;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.Paging;
import dev.minilake.warehouse.SavedQueries;
import dev.minilake.warehouse.SavedQuery;
import dev.minilake.warehouse.Warehouse;
import dev.minilake.warehouse.Warehouses;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Saved queries. */
public final class SavedQueryService implements SavedQueries {
    private static final int PAGE_SIZE = 100;

    private final Documents queries;
    private final Warehouses warehouses;
    private final Ids ids;
    private final Clock clock;

    public SavedQueryService(DocumentStore store, Warehouses warehouses, Ids ids, Clock clock) {
        this.queries = store.collection("queries");
        this.warehouses = warehouses;
        this.ids = ids;
        this.clock = clock;
    }

    @Override
    public SavedQuery create(String name, String text) {
        String warehouseId =
                warehouses.list().stream().findFirst().map(Warehouse::id).orElse(null);
        return create(Doc.of("display_name", name, "query_text", text).withOptional("warehouse_id", warehouseId));
    }

    @Override
    public SavedQuery create(Doc query) {
        String id = ids.uuid();
        Doc doc = query.merge(Doc.of("id", id, "lifecycle_state", "ACTIVE", "create_time", now()));
        return new SavedQuery(queries.put(id, stamped(doc.with("owner_user_name", Ids.USER_NAME))));
    }

    @Override
    public SavedQuery get(String id) {
        return new SavedQuery(queries.find(id).orElseThrow(() -> missing(id)));
    }

    @Override
    public List<SavedQuery> list() {
        return queries.list().stream()
                .filter(SavedQueryService::isActive)
                .map(SavedQuery::new)
                .toList();
    }

    @Override
    public Page<SavedQuery> list(PageRequest page) {
        return Paging.page(queries.view(), SavedQueryService::isActive, page, PAGE_SIZE)
                .map(SavedQuery::new);
    }

    @Override
    public SavedQuery update(String id, Doc changes) {
        String[] cleared =
                changes.keys().stream().filter(key -> !changes.has(key)).toArray(String[]::new);
        UnaryOperator<Doc> edit = old ->
                stamped(old.merge(changes).without(cleared).merge(old.only("id", "lifecycle_state", "create_time")));
        return new SavedQuery(queries.update(id, edit).orElseThrow(() -> missing(id)));
    }

    @Override
    public void delete(String id) {
        if (queries.update(id, old -> old.with("lifecycle_state", "TRASHED")).isEmpty()) {
            throw missing(id);
        }
    }

    private Doc stamped(Doc query) {
        List.of("display_name", "query_text", "description", "warehouse_id", "catalog", "schema")
                .forEach(query::findText);
        query.texts("tags");
        query.docs("parameters").forEach(parameter -> parameter.text("name"));
        return query.withDefault("display_name", "New Query")
                .merge(Doc.of("update_time", now(), "last_modifier_user_name", Ids.USER_NAME));
    }

    private String now() {
        return Instant.ofEpochSecond(clock.instant().getEpochSecond()).toString();
    }

    private static boolean isActive(Doc query) {
        return query.text("lifecycle_state").equals("ACTIVE");
    }

    private static MiniLakeException missing(String id) {
        return new MiniLakeException(ErrorCode.RESOURCE_DOES_NOT_EXIST, "Query " + id + " does not exist.");
    }
}
