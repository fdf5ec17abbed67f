package dev.minilake.server.sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.error.platform.BadRequest;
import com.databricks.sdk.core.error.platform.NotFound;
import com.databricks.sdk.core.error.platform.ResourceAlreadyExists;
import com.databricks.sdk.core.error.platform.ResourceConflict;
import com.databricks.sdk.core.error.platform.ResourceDoesNotExist;
import com.databricks.sdk.service.catalog.CatalogInfo;
import com.databricks.sdk.service.catalog.ColumnInfo;
import com.databricks.sdk.service.catalog.CreateCatalog;
import com.databricks.sdk.service.catalog.CreateSchema;
import com.databricks.sdk.service.catalog.CreateTableRequest;
import com.databricks.sdk.service.catalog.DataSourceFormat;
import com.databricks.sdk.service.catalog.DeleteCatalogRequest;
import com.databricks.sdk.service.catalog.ListCatalogsRequest;
import com.databricks.sdk.service.catalog.TableType;
import com.databricks.sdk.service.catalog.UpdateCatalog;
import com.databricks.sdk.service.iam.MeRequest;
import com.databricks.sdk.service.jobs.CreateJob;
import com.databricks.sdk.service.jobs.RunNow;
import com.databricks.sdk.service.jobs.RunResultState;
import com.databricks.sdk.service.jobs.SqlTask;
import com.databricks.sdk.service.jobs.SqlTaskQuery;
import com.databricks.sdk.service.jobs.Task;
import com.databricks.sdk.service.sql.ColumnInfoTypeName;
import com.databricks.sdk.service.sql.CreateQueryRequest;
import com.databricks.sdk.service.sql.CreateQueryRequestQuery;
import com.databricks.sdk.service.sql.CreateWarehouseRequest;
import com.databricks.sdk.service.sql.EditWarehouseRequest;
import com.databricks.sdk.service.sql.ExecuteStatementRequest;
import com.databricks.sdk.service.sql.StartRequest;
import com.databricks.sdk.service.sql.State;
import com.databricks.sdk.service.sql.StatementResponse;
import com.databricks.sdk.service.sql.StatementState;
import com.databricks.sdk.service.sql.StopRequest;
import dev.minilake.server.MiniLakeServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JavaSdkIT {
    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.start();

    private final WorkspaceClient client =
            new WorkspaceClient(new DatabricksConfig().setHost(server.url()).setToken("dev"));

    private String warehouse = server.lake().warehouses().list().get(0).id();

    @Test
    void createsATableAndQueriesIt() throws Exception {
        client.catalogs().create(new CreateCatalog().setName("sales"));
        client.schemas().create(new CreateSchema().setName("store").setCatalogName("sales"));
        client.tables()
                .create(new CreateTableRequest()
                        .setName("orders")
                        .setCatalogName("sales")
                        .setSchemaName("store")
                        .setTableType(TableType.MANAGED)
                        .setDataSourceFormat(DataSourceFormat.DELTA)
                        .setStorageLocation("/data/sales/store/orders")
                        .setColumns(List.of(
                                column("id", "BIGINT"),
                                column("customer", "STRING"),
                                column("amount", "DECIMAL(10,2)"))));
        warehouse = client.warehouses()
                .create(new CreateWarehouseRequest().setName("dev").setClusterSize("Small"))
                .get()
                .getId();

        StatementResponse inserted = sql("INSERT INTO sales.store.orders VALUES (1, 'Ana', 459.90)");
        StatementResponse selected = sql("SELECT customer, amount FROM sales.store.orders");

        assertThat(inserted.getResult().getDataArray()).containsExactly(List.of("1", "1"));
        assertThat(selected.getResult().getDataArray()).containsExactly(List.of("Ana", "459.90"));
        assertThat(selected.getManifest().getSchema().getColumns())
                .extracting("name", "typeName", "typeText", "typeScale")
                .containsExactly(
                        tuple("customer", ColumnInfoTypeName.STRING, "STRING", null),
                        tuple("amount", ColumnInfoTypeName.DECIMAL, "DECIMAL(10,2)", 2L));
        assertThat(client.tables().get("sales.store.orders").getStorageLocation())
                .isEqualTo("/data/sales/store/orders");
    }

    @Test
    void catalogsPageRenameAndDelete() {
        List.of("c1", "c2", "c3").forEach(name -> client.catalogs().create(new CreateCatalog().setName(name)));
        client.catalogs().update(new UpdateCatalog().setName("c2").setNewName("c4"));
        sql("CREATE TABLE c4.default.t (id INT)");

        assertThat(client.catalogs().list(new ListCatalogsRequest().setMaxResults(1L)))
                .extracting(CatalogInfo::getName)
                .containsSequence("c1", "c3", "c4", "main");
        assertThat(client.tables().exists("c4.default.t").getTableExists()).isTrue();
        assertThatThrownBy(() -> client.catalogs().create(new CreateCatalog().setName("C1")))
                .isInstanceOf(ResourceConflict.class);
        assertThatThrownBy(() -> client.catalogs().delete("c4")).isInstanceOf(BadRequest.class);
        client.catalogs().delete(new DeleteCatalogRequest().setName("c4").setForce(true));
        assertThatThrownBy(() -> client.catalogs().get("c4")).isInstanceOf(NotFound.class);
    }

    @Test
    void aWarehouseGoesThroughItsLife() throws Exception {
        CreateWarehouseRequest request =
                new CreateWarehouseRequest().setName("dev").setClusterSize("Small");
        String id = client.warehouses().create(request).get().getId();

        assertThatThrownBy(() -> client.warehouses().create(request)).isInstanceOf(ResourceAlreadyExists.class);
        assertThat(client.warehouses()
                        .edit(new EditWarehouseRequest().setId(id).setAutoStopMins(30L))
                        .get())
                .extracting("name", "clusterSize", "autoStopMins")
                .containsExactly("dev", "Small", 30L);
        assertThat(client.warehouses().stop(new StopRequest().setId(id)).get().getState())
                .isEqualTo(State.STOPPED);
        assertThat(client.warehouses().start(new StartRequest().setId(id)).get().getState())
                .isEqualTo(State.RUNNING);
        client.warehouses().delete(id);
        assertThatThrownBy(() -> client.warehouses().get(id)).isInstanceOf(ResourceDoesNotExist.class);
    }

    @Test
    void aJobRunsASavedQuery() throws Exception {
        CreateQueryRequestQuery query =
                new CreateQueryRequestQuery().setQueryText("CREATE TABLE made AS SELECT 5 AS n");
        String queryId = client.queries()
                .create(new CreateQueryRequest().setQuery(query))
                .getId();
        SqlTask sqlTask = new SqlTask().setWarehouseId(warehouse).setQuery(new SqlTaskQuery().setQueryId(queryId));
        long jobId = client.jobs()
                .create(new CreateJob()
                        .setTasks(List.of(new Task().setTaskKey("make").setSqlTask(sqlTask))))
                .getJobId();

        RunResultState result = client.jobs()
                .runNow(new RunNow().setJobId(jobId))
                .get()
                .getState()
                .getResultState();

        assertThat(result).isEqualTo(RunResultState.SUCCESS);
        assertThat(sql("SELECT n FROM made").getResult().getDataArray()).containsExactly(List.of("5"));
        client.jobs().delete(jobId);
        assertThatThrownBy(() -> client.jobs().get(jobId)).isInstanceOf(ResourceDoesNotExist.class);
    }

    @Test
    void knowsTheCallerAndRefusesWhatItLacks() {
        assertThat(client.currentUser().me(new MeRequest()).getUserName()).isEqualTo("minilake-user");
        assertThatThrownBy(() -> client.genie().getSpace("s")).hasStackTraceContaining("MiniLake does not implement");
    }

    private static ColumnInfo column(String name, String type) {
        return new ColumnInfo().setName(name).setTypeText(type);
    }

    private StatementResponse sql(String statement) {
        StatementResponse response = client.statementExecution()
                .executeStatement(
                        new ExecuteStatementRequest().setWarehouseId(warehouse).setStatement(statement));
        assertThat(response.getStatus().getState()).as(response.toString()).isEqualTo(StatementState.SUCCEEDED);
        return response;
    }
}
