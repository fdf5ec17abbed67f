package dev.minilake.internal.lake;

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
import dev.minilake.identity.Identity;
import dev.minilake.internal.access.identity.Caller;
import dev.minilake.internal.lake.sql.SqlFacade;
import dev.minilake.internal.statement.session.Sessions;
import dev.minilake.jobs.Jobs;
import dev.minilake.pipelines.Pipelines;
import dev.minilake.secrets.Secrets;
import dev.minilake.sql.Sql;
import dev.minilake.testing.CannedAnswers;
import dev.minilake.testing.Faults;
import dev.minilake.testing.Journal;
import dev.minilake.testing.LakeClock;
import dev.minilake.testing.ModelStandIns;
import dev.minilake.testing.Seeds;
import dev.minilake.testing.Snapshots;
import dev.minilake.testing.TaskStandIns;
import dev.minilake.warehouse.SavedQueries;
import dev.minilake.warehouse.Statements;
import dev.minilake.warehouse.Warehouses;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A lake as one principal uses it: each call, on it or on its facades and from any thread, is made in that name. */
final class CallerView implements MiniLake {
    private final Lake lake;
    private final Caller caller;
    private final Caller.State user;
    private final boolean ownsLake;
    private final SqlFacade sql;
    private final Map<Class<?>, Facade> facades = new ConcurrentHashMap<>();

    private record Facade(Object target, Object proxy) {}

    /** Only the view that {@code ownsLake} closes it. */
    CallerView(Lake lake, Sessions sessions, Caller caller, Caller.State user, boolean ownsLake) {
        this.lake = lake;
        this.caller = caller;
        this.user = user;
        this.ownsLake = ownsLake;
        // A session keeps the caller who opened it, so SQL needs no proxy.
        this.sql = new SqlFacade((catalog, schema, settings, onWarehouse) ->
                caller.with(user, () -> sessions.open(catalog, schema, settings, onWarehouse)));
    }

    FrameAccess frames() {
        return lake.frames(user);
    }

    @Override
    public Sql sql() {
        return sql;
    }

    @Override
    public Catalogs catalogs() {
        return facade(Catalogs.class, lake::catalogs);
    }

    @Override
    public Schemas schemas() {
        return facade(Schemas.class, lake::schemas);
    }

    @Override
    public Tables tables() {
        return facade(Tables.class, lake::tables);
    }

    @Override
    public Volumes volumes() {
        return facade(Volumes.class, lake::volumes);
    }

    @Override
    public VolumeFiles files() {
        return facade(VolumeFiles.class, lake::files);
    }

    @Override
    public Dbfs dbfs() {
        return facade(Dbfs.class, lake::dbfs);
    }

    @Override
    public Workspace workspace() {
        return facade(Workspace.class, lake::workspace);
    }

    @Override
    public Jobs jobs() {
        return facade(Jobs.class, lake::jobs);
    }

    @Override
    public Pipelines pipelines() {
        return facade(Pipelines.class, lake::pipelines);
    }

    @Override
    public Secrets secrets() {
        return facade(Secrets.class, lake::secrets);
    }

    @Override
    public SavedQueries queries() {
        return facade(SavedQueries.class, lake::queries);
    }

    @Override
    public Warehouses warehouses() {
        return facade(Warehouses.class, lake::warehouses);
    }

    @Override
    public Statements statements() {
        return facade(Statements.class, lake::statements);
    }

    @Override
    public Identity identity() {
        return facade(Identity.class, lake::identity);
    }

    @Override
    public Snapshots snapshots() {
        return facade(Snapshots.class, lake::snapshots);
    }

    @Override
    public ModelStandIns models() {
        return facade(ModelStandIns.class, lake::models);
    }

    @Override
    public CannedAnswers answers() {
        return facade(CannedAnswers.class, lake::answers);
    }

    @Override
    public TaskStandIns standIns() {
        return facade(TaskStandIns.class, lake::standIns);
    }

    @Override
    public Seeds seeds() {
        return facade(Seeds.class, lake::seeds);
    }

    @Override
    public Faults faults() {
        return facade(Faults.class, lake::faults);
    }

    @Override
    public Journal journal() {
        return facade(Journal.class, lake::journal);
    }

    @Override
    public LakeClock clock() {
        return facade(LakeClock.class, lake::clock);
    }

    @Override
    public Resources resources(String kind) {
        return facade(Resources.class, () -> lake.resources(kind));
    }

    @Override
    public MiniLake as(String principal) {
        return caller.with(user, () -> lake.as(principal));
    }

    @Override
    public LakeSettings settings() {
        return lake.settings();
    }

    @Override
    public void reset() {
        run(lake::reset);
    }

    @Override
    public void requireReady() {
        lake.requireReady();
    }

    @Override
    public void close() {
        if (ownsLake) {
            run(lake::close);
        }
    }

    @Override
    public String toString() {
        return "MiniLake[" + lake + ", " + sql.namespace() + "]" + (ownsLake ? "" : " as " + user.name());
    }

    private void run(Runnable work) {
        caller.with(user, () -> {
            work.run();
            return this;
        });
    }

    private <T> T facade(Class<T> type, Supplier<T> getter) {
        T target = caller.with(user, getter);
        Facade known = facades.get(type);
        if (known == null || known.target != target) {
            known = new Facade(target, proxy(type, target));
            facades.put(type, known);
        }
        return type.cast(known.proxy);
    }

    private Object proxy(Class<?> type, Object target) {
        InvocationHandler handler = (self, method, arguments) ->
                method.getName().equals("equals") ? self == arguments[0] : invoke(target, method, arguments);
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private @Nullable Object invoke(Object target, Method method, Object @Nullable [] arguments) {
        return caller.<@Nullable Object>with(user, () -> {
            user.presence().run();
            try {
                return method.invoke(target, arguments);
            } catch (ReflectiveOperationException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            }
        });
    }
}
