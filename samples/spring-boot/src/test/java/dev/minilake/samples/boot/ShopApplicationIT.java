package dev.minilake.samples.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.service.sql.ExecuteStatementRequest;
import com.databricks.sdk.service.sql.ListWarehousesRequest;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

class ShopApplicationIT {
    @Test
    void whatTheSdkInsertsTheControllerServes() {
        try (ConfigurableApplicationContext shop = SpringApplication.run(
                ShopApplication.class,
                "--server.port=0",
                "--logging.level.root=warn",
                "--spring.main.banner-mode=off")) {
            String host = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port");
            WorkspaceClient client =
                    new WorkspaceClient(new DatabricksConfig().setHost(host).setToken("dev"));
            String warehouse = client.warehouses()
                    .list(new ListWarehousesRequest())
                    .iterator()
                    .next()
                    .getId();

            client.statementExecution()
                    .executeStatement(new ExecuteStatementRequest()
                            .setWarehouseId(warehouse)
                            .setStatement("INSERT INTO orders VALUES (7, 'Ana')"));

            assertThat(RestClient.create(host).get().uri("/orders").retrieve().body(String.class))
                    .isEqualTo("[{\"id\":7,\"customer\":\"Ana\"}]");
        }
    }
}
