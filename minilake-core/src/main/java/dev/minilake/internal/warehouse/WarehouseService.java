package dev.minilake.internal.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import dev.minilake.internal.store.DocumentStore;
import dev.minilake.internal.store.Documents;
import dev.minilake.internal.store.Fields;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.Lifecycle;
import dev.minilake.internal.store.Paging;
import dev.minilake.warehouse.Warehouse;
import dev.minilake.warehouse.Warehouses;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** SQL warehouses. They are records with a state: one engine runs the statements of them all. */
public final class WarehouseService implements Warehouses, Lifecycle {
    // "minilake" in hexadecimal. It is fixed so that a client's settings outlive a reset.
    private static final String STARTER_ID = "6d696e696c616b65";
    private static final int MAX_NAME_LENGTH = 100;
    private static final int MAX_CLUSTERS = 40;
    private static final int PAGE_SIZE = 1000;
    private static final Doc DEFAULTS = Doc.of("cluster_size", "2X-Small", "auto_stop_mins", 120)
            .merge(Doc.of("min_num_clusters", 1, "max_num_clusters", 1))
            .merge(Doc.of("enable_photon", true, "enable_serverless_compute", false))
            .merge(Doc.of("spot_instance_policy", "COST_OPTIMIZED", "warehouse_type", "PRO"));

    private final DocumentStore store;
    private final Documents byNumber;
    private final Documents numbersById;
    private final Ids ids;
    private Consumer<String> stopListener = id -> {};

    public WarehouseService(DocumentStore store, Ids ids) {
        this.store = store;
        this.byNumber = store.collection("warehouses");
        this.numbersById = store.collection("warehouse-ids");
        this.ids = ids;
    }

    /** Has {@code listener} told the id of each warehouse that is stopped or deleted. */
    void onStop(Consumer<String> listener) {
        stopListener = stopListener.andThen(listener);
    }

    @Override
    public void start() {
        // Its entry in the index outlives a delete, so a restart does not bring a deleted starter back.
        store.atomically(() -> numbersById
                .find(STARTER_ID)
                .orElseGet(() -> insert(STARTER_ID, "0", Doc.of("name", "Starter Warehouse"))));
    }

    @Override
    public Warehouse create(Doc request) {
        return new Warehouse(
                store.atomically(() -> insert(ids.hex(), Long.toString(store.nextNumber("warehouses")), request)));
    }

    @Override
    public Warehouse get(String id) {
        return find(id).orElseThrow(() ->
                new MiniLakeException(ErrorCode.RESOURCE_DOES_NOT_EXIST, "SQL warehouse " + id + " does not exist."));
    }

    @Override
    public Optional<Warehouse> find(String id) {
        return numbersById
                .find(id)
                .flatMap(entry -> byNumber.find(entry.text("number")))
                .map(Warehouse::new);
    }

    @Override
    public List<Warehouse> list() {
        return byNumber.list().stream().map(Warehouse::new).toList();
    }

    @Override
    public Page<Warehouse> list(PageRequest page) {
        return Paging.page(byNumber.view(), doc -> true, page, PAGE_SIZE).map(Warehouse::new);
    }

    @Override
    public Warehouse update(String id, Doc changes) {
        return change(id, old -> inState(checked(old.merge(changes).with("id", id)), old.text("state")));
    }

    @Override
    public Warehouse start(String id) {
        Warehouse warehouse = get(id);
        return warehouse.state().equals("RUNNING") ? warehouse : change(id, old -> inState(old, "RUNNING"));
    }

    @Override
    public Warehouse stop(String id) {
        Warehouse stopped = change(id, old -> inState(old, "STOPPED"));
        stopListener.accept(id);
        return stopped;
    }

    @Override
    public void delete(String id) {
        store.atomically(() -> byNumber.remove(numberOf(id)) && (id.equals(STARTER_ID) || numbersById.remove(id)));
        stopListener.accept(id);
    }

    private Doc insert(String id, String number, Doc request) {
        numbersById.put(id, Doc.of("number", number));
        Doc warehouse = request.with("id", id).withDefault("creator_name", Ids.USER_NAME);
        return byNumber.put(number, inState(checked(warehouse), "RUNNING"));
    }

    private Warehouse change(String id, UnaryOperator<Doc> edit) {
        return new Warehouse(store.atomically(() -> byNumber.put(numberOf(id), edit.apply(get(id).doc()))));
    }

    private String numberOf(String id) {
        return numbersById.find(get(id).id()).orElseThrow().text("number");
    }

    private static Doc inState(Doc warehouse, String state) {
        boolean running = state.equals("RUNNING");
        return warehouse
                .with("state", state)
                .with("num_clusters", running ? warehouse.number("min_num_clusters") : 0)
                .with("num_active_sessions", 0)
                .withOptional("health", running ? Doc.of("status", "HEALTHY") : null);
    }

    /** The settings with their defaults, if they are valid. */
    private Doc checked(Doc settings) {
        Doc doc = settings;
        for (Map.Entry<String, @Nullable Object> field : DEFAULTS.asMap().entrySet()) {
            doc = doc.has(field.getKey()) ? doc : doc.with(field.getKey(), field.getValue());
        }
        checkName(doc.text("name"), doc.text("id"));
        Fields.choice(
                doc,
                "cluster_size",
                "2X-Small",
                "X-Small",
                "Small",
                "Medium",
                "Large",
                "X-Large",
                "2X-Large",
                "3X-Large",
                "4X-Large",
                "5X-Large");
        Fields.choice(doc, "warehouse_type", "PRO", "CLASSIC", "TYPE_UNSPECIFIED");
        Fields.choice(doc, "spot_instance_policy", "COST_OPTIMIZED", "RELIABILITY_OPTIMIZED", "POLICY_UNSPECIFIED");
        Fields.within(doc, "auto_stop_mins", 0, Integer.MAX_VALUE);
        Fields.within(doc, "max_num_clusters", 1, MAX_CLUSTERS);
        Fields.within(doc, "min_num_clusters", 1, doc.number("max_num_clusters"));
        doc.flag("enable_photon");
        doc.flag("enable_serverless_compute");
        doc.text("creator_name");
        doc.findText("channel", "name");
        doc.docs("tags", "custom_tags");
        return doc;
    }

    private void checkName(String name, String id) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw Fields.invalid("Field 'name' must have from 1 to " + MAX_NAME_LENGTH + " characters.");
        }
        if (list().stream()
                .anyMatch(other -> other.name().equals(name) && !other.id().equals(id))) {
            throw new MiniLakeException(
                    ErrorCode.RESOURCE_ALREADY_EXISTS, "SQL warehouse with name `" + name + "` already exists.");
        }
    }
}
