package dev.minilake.samples;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.service.sql.ExecuteStatementRequest;
import com.databricks.sdk.service.sql.ListWarehousesRequest;
import com.databricks.sdk.service.sql.StatementResponse;
import com.databricks.sdk.service.sql.StatementState;
import java.util.Collection;

/** A program that knows only the Databricks SDK. Start {@code java -jar minilake.jar}, and pass its URL. */
public final class SdkClient {
    private final WorkspaceClient workspace;
    private final String warehouse;

    SdkClient(String host) {
        workspace = new WorkspaceClient(new DatabricksConfig().setHost(host).setToken("dev"));
        warehouse = workspace
                .warehouses()
                .list(new ListWarehousesRequest())
                .iterator()
                .next()
                .getId();
    }

    Collection<Collection<String>> placeAnOrder() {
        execute("CREATE OR REPLACE TABLE orders (id BIGINT, customer STRING, amount DECIMAL(10,2))");
        execute("INSERT INTO orders VALUES (1, 'Ana', 459.90)");
        return execute("SELECT customer, amount FROM orders").getResult().getDataArray();
    }

    private StatementResponse execute(String sql) {
        ExecuteStatementRequest request =
                new ExecuteStatementRequest().setWarehouseId(warehouse).setStatement(sql);
        StatementResponse response = workspace.statementExecution().executeStatement(request);
        if (response.getStatus().getState() != StatementState.SUCCEEDED) {
            throw new IllegalStateException(sql + ": " + response.getStatus());
        }
        return response;
    }

    public static void main(String[] arguments) {
        System.out.println(new SdkClient(arguments.length > 0 ? arguments[0] : "http://127.0.0.1:8000").placeAnOrder());
    }
}
