package dev.minilake.internal.lake;

import dev.minilake.Doc;
import dev.minilake.LakeSettings;
import dev.minilake.MiniLake;
import dev.minilake.Resources;
import dev.minilake.catalog.Catalogs;
import dev.minilake.catalog.Schemas;
import dev.minilake.catalog.Tables;
import dev.minilake.catalog.Volumes;
import dev.minilake.files.Dbfs;
import dev.minilake.files.VolumeFiles;
import dev.minilake.files.Workspace;
import dev.minilake.identity.Auth;
import dev.minilake.identity.Identity;
import dev.minilake.internal.admin.AdminKinds;
import dev.minilake.internal.alerts.AlertEvaluator;
import dev.minilake.internal.alerts.AlertKinds;
import dev.minilake.internal.catalog.CatalogService;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.Metastore;
import dev.minilake.internal.compute.Commands;
import dev.minilake.internal.compute.ComputeKinds;
import dev.minilake.internal.dashboards.Dashboards;
import dev.minilake.internal.delta.DeltaTables;
import dev.minilake.internal.delta.ManagedTables;
import dev.minilake.internal.engine.Engine;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.facade.CatalogsFacade;
import dev.minilake.internal.facade.SchemasFacade;
import dev.minilake.internal.facade.SqlFacade;
import dev.minilake.internal.facade.TablesFacade;
import dev.minilake.internal.facade.VolumesFacade;
import dev.minilake.internal.files.DbfsService;
import dev.minilake.internal.files.Uploads;
import dev.minilake.internal.files.VolumeFileService;
import dev.minilake.internal.identity.Caller;
import dev.minilake.internal.jobs.JobService;
import dev.minilake.internal.jobs.SqlTaskKind;
import dev.minilake.internal.jobs.TaskFiles;
import dev.minilake.internal.jobs.TaskKind;
import dev.minilake.internal.jobs.WorkspaceAddress;
import dev.minilake.internal.location.Locations;
import dev.minilake.internal.mlflow.MlflowKinds;
import dev.minilake.internal.permissions.GuardedWorkspace;
import dev.minilake.internal.pipelines.Pipelines;
import dev.minilake.internal.resource.ResourceContext;
import dev.minilake.internal.resource.ResourceKind;
import dev.minilake.internal.resource.ResourceRegistry;
import dev.minilake.internal.secrets.SecretService;
import dev.minilake.internal.spark.CodeTasks;
import dev.minilake.internal.spark.LakeCalls;
import dev.minilake.internal.spark.Processes;
import dev.minilake.internal.spark.SparkTables;
import dev.minilake.internal.spark.SparkWrites;
import dev.minilake.internal.sql.session.Sessions;
import dev.minilake.internal.sql.statement.SqlService;
import dev.minilake.internal.storage.Storages;
import dev.minilake.internal.store.DocumentStore;
import dev.minilake.internal.store.Documents;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.LakeDirectory;
import dev.minilake.internal.store.Lifecycle;
import dev.minilake.internal.testing.MovableClock;
import dev.minilake.internal.testing.SnapshotService;
import dev.minilake.internal.testing.TestControls;
import dev.minilake.internal.unity.UnityKinds;
import dev.minilake.internal.warehouse.SavedQueryService;
import dev.minilake.internal.warehouse.StatementService;
import dev.minilake.internal.warehouse.WarehouseKinds;
import dev.minilake.internal.warehouse.WarehouseService;
import dev.minilake.internal.workspace.WorkspaceService;
import dev.minilake.jobs.Jobs;
import dev.minilake.secrets.Secrets;
import dev.minilake.sql.Sql;
import dev.minilake.testing.Faults;
import dev.minilake.testing.Journal;
import dev.minilake.testing.LakeClock;
import dev.minilake.testing.Snapshots;
import dev.minilake.warehouse.SavedQueries;
import dev.minilake.warehouse.Statements;
import dev.minilake.warehouse.Warehouses;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;

/** Wires the services of one lake together, and resets and closes them in order. */
final class Lake implements MiniLake {
    private final LakeSettings settings;
    // The last to be added is the first to run.
    private final Deque<Runnable> closers;
    private final List<Lifecycle> services = new ArrayList<>();
    private final LakeDirectory directory;
    private final DocumentStore store;
    private final Engine engine;
    private final CatalogService catalog;
    private final VolumeFileService files;
    private final DbfsService dbfs;
    private final GuardedWorkspace workspace;
    private final Storages storages;
    private final SqlService sessions;
    private final SqlFacade sql;
    private final WarehouseService warehouses;
    private final StatementService statements;
    private final SavedQueryService queries;
    private final AlertEvaluator alerts;
    private final Commands commands;
    private final ResourceRegistry resources;
    private final JobService jobs;
    private final SecretService secrets;
    private final Access access;
    private final TestControls controls;
    private final SnapshotService snapshots;
    private final Sessions routed;

    private Lake(LakeSettings settings, Deque<Runnable> closers) {
        this.settings = settings;
        this.closers = closers;
        directory = settings.dataDirectory().map(LakeDirectory::open).orElseGet(LakeDirectory::temporary);
        closers.push(directory::close);
        Caller caller = new Caller();
        engine = new Engine(settings, directory, caller);
        closers.push(engine::close);
        store = directory.durable() ? DocumentStore.open(directory.journal()) : DocumentStore.inMemory();
        closers.push(store::close);

        controls = register(TestControls.of(settings.clock(), this::withoutSecrets));
        Clock clock = controls.clock();
        Ids ids = new Ids(new SplittableRandom(UUID.randomUUID().getLeastSignificantBits()));
        Metastore metastore = new Metastore(directory);
        Locations locations = new Locations(directory, metastore, settings.allowedRoots());
        storages = new Storages(locations, settings, clock);
        access = register(new Access(settings, caller, store, metastore, this::unguarded, clock));
        catalog = new CatalogService(metastore, storages::of, clock, ids, access.privileges);
        catalog.afterDrop(access.privileges.grants()::dropped);
        Uploads uploads = new Uploads(directory);
        files = new VolumeFileService(locations, uploads, access.privileges);
        catalog.afterDrop(files::dropped);
        dbfs = register(new DbfsService(locations, uploads, clock, access.privileges));
        WorkspaceService notebooks = new WorkspaceService(locations, store, uploads);
        workspace = new GuardedWorkspace(notebooks, access.permissions);
        sessions = new SqlService(engine, catalog, storages, settings, controls);
        secrets = new SecretService(store, clock, access.principals);
        TaskFiles taskFiles = new LakeFiles(locations, notebooks, workspace, access.privileges);
        WorkspaceAddress address = new WorkspaceAddress(this);
        Processes processes = register(new Processes(this, directory, taskFiles, address, access.credentials));
        SparkTables sparkTables =
                new SparkTables(this, engine, new ManagedTables(catalog, storages.delta()), locations, catalog);
        LakeCalls.Services forTasks = new LakeCalls.Services(this, sessions, taskFiles, sparkTables);
        routed = settings.jobExecution().deltaWritesInSpark()
                ? new SparkWrites(
                        forTasks,
                        processes,
                        name -> metastore
                                .find(Kind.TABLE, name)
                                .filter(DeltaTables::isDelta)
                                .isPresent(),
                        caller)
                : sessions;
        sql = new SqlFacade(routed);
        warehouses = register(new WarehouseService(store, ids, access.permissions));
        statements = register(new StatementService(warehouses, routed, directory, ids, clock, caller));
        queries = new SavedQueryService(store, warehouses, ids, clock, access.permissions);
        alerts = new AlertEvaluator(store, sessions, queries, clock);
        commands = register(new Commands(routed, ids));
        resources = new ResourceRegistry(() -> resourceKinds(new ResourceContext(store, ids, clock, caller::name)));
        List<TaskKind> kinds = new ArrayList<>(new CodeTasks(processes, forTasks).kinds());
        kinds.add(new SqlTaskKind(routed, warehouses, queries, alerts, taskFiles));
        jobs = register(new JobService(store, kinds, controls, secrets::redact, address, access.permissions));
        snapshots = new SnapshotService(
                new SnapshotService.Parts(engine, metastore, store, directory, controls.clock()), this::resetAndFill);
    }

    static Lake open(LakeSettings settings) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            Lake lake = new Lake(settings, closers);
            lake.engine.alone(operation -> {
                lake.catalog.metastore().load(operation);
                if (lake.directory.durable()) {
                    new ManagedTables(lake.catalog, lake.storages.delta()).sweep();
                }
                lake.seed(operation);
            });
            lake.services.forEach(Lifecycle::start);
            return lake;
        } catch (RuntimeException e) {
            runAll(closers);
            throw e;
        }
    }

    @Override
    public Catalogs catalogs() {
        return new CatalogsFacade(engine, catalog);
    }

    @Override
    public Schemas schemas() {
        return new SchemasFacade(engine, catalog);
    }

    @Override
    public Tables tables() {
        return new TablesFacade(engine, catalog, storages, sessions);
    }

    @Override
    public Volumes volumes() {
        return new VolumesFacade(engine, catalog);
    }

    @Override
    public VolumeFiles files() {
        engine.requireOpen();
        return files;
    }

    @Override
    public Dbfs dbfs() {
        engine.requireOpen();
        return dbfs;
    }

    @Override
    public Workspace workspace() {
        engine.requireOpen();
        return workspace;
    }

    @Override
    public Sql sql() {
        return sql;
    }

    @Override
    public Jobs jobs() {
        return jobs;
    }

    @Override
    public Secrets secrets() {
        return secrets;
    }

    @Override
    public SavedQueries queries() {
        return queries;
    }

    @Override
    public Warehouses warehouses() {
        return warehouses;
    }

    @Override
    public Statements statements() {
        return statements;
    }

    @Override
    public Resources resources(String kind) {
        engine.requireOpen();
        return access.rules.guarded(kind);
    }

    @Override
    public Identity identity() {
        return access.identity;
    }

    @Override
    public MiniLake as(String principal) {
        String name = access.principals.requireActive(principal);
        if (!name.equals(access.caller.name())) {
            access.principals.requireAdmin("act as someone else");
        }
        return CallerView.of(this, routed, access.caller, name);
    }

    @Override
    public LakeSettings settings() {
        return settings;
    }

    @Override
    public Snapshots snapshots() {
        return forAdmins(snapshots);
    }

    @Override
    public Faults faults() {
        return forAdmins(controls.faults());
    }

    @Override
    public Journal journal() {
        return forAdmins(controls.journal());
    }

    @Override
    public LakeClock clock() {
        return forAdmins(controls.clock());
    }

    @Override
    public void reset() {
        forAdmins(this).resetAndFill(operation -> {});
    }

    private <T> T forAdmins(T part) {
        engine.requireOpen();
        access.principals.requireAdmin("use the lake's test controls");
        return part;
    }

    private String withoutSecrets(String text) {
        return secrets.redact(settings.auth() == Auth.OPEN ? text : text.replace(settings.adminToken(), "[REDACTED]"));
    }

    private synchronized void resetAndFill(Consumer<Operation> fill) {
        engine.requireOpen();
        access.caller.as(Ids.USER_NAME, () -> {
            replaceState(fill);
            return this;
        });
    }

    private void replaceState(Consumer<Operation> fill) {
        for (int i = services.size() - 1; i >= 0; i--) {
            services.get(i).stop();
        }
        try {
            engine.alone(operation -> {
                sessions.reset();
                directory.reset(
                        () -> {
                            catalog.metastore().clear(operation);
                            storages.delta().clear();
                            store.clear();
                            controls.clock().set(MovableClock.Setting.NONE);
                        },
                        () -> fill.accept(operation));
                seed(operation);
            });
        } finally {
            // A stopped service keeps its callers waiting.
            services.forEach(Lifecycle::start);
        }
    }

    @Override
    public synchronized void close() {
        runAll(closers);
    }

    @Override
    public String toString() {
        return "MiniLake[" + (directory.durable() ? directory.root() : "temporary") + ", " + sql.namespace() + "]";
    }

    private Resources unguarded(String kind) {
        return resources.get(kind);
    }

    private List<ResourceKind> resourceKinds(ResourceContext context) {
        List<ResourceKind> kinds = new ArrayList<>(access.kinds(context, workspace));
        kinds.addAll(ComputeKinds.all(context, settings, commands));
        kinds.addAll(UnityKinds.all(context, engine, catalog, sessions, access.identity.workspaceId()));
        kinds.addAll(WarehouseKinds.all(context, warehouses, queries));
        kinds.addAll(AlertKinds.all(context, alerts, queries, warehouses));
        kinds.addAll(Dashboards.all(context));
        kinds.addAll(MlflowKinds.all(context, dbfs));
        kinds.addAll(AdminKinds.all(context));
        kinds.add(Pipelines.kind(context));
        kinds.add(statements.history().kind());
        return kinds;
    }

    /** Makes a service take part in start, reset and close. Register it after those that it uses. */
    private <T extends Lifecycle> T register(T service) {
        services.add(service);
        closers.push(service::close);
        closers.push(service::stop);
        return service;
    }

    /** The catalog main is made once, so that it stays deleted if a user deletes it. */
    private void seed(Operation operation) {
        Documents done = store.collection("seeds");
        boolean fresh = done.find("catalogs").isEmpty();
        catalog.seed(operation, fresh);
        if (fresh) {
            done.put("catalogs", Doc.EMPTY);
        }
    }

    private static void runAll(Deque<Runnable> closers) {
        if (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } finally {
                runAll(closers);
            }
        }
    }
}
