package dev.minilake.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Task;
import dev.minilake.junit.WithMiniLake;
import dev.minilake.warehouse.SavedQuery;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Unit tests with a lake in the same JVM. Each test gets a clean one. */
@WithMiniLake
class OrdersTest {
    record Total(String customer, BigDecimal amount) {}

    @BeforeEach
    void createOrders(MiniLake lake) {
        lake.catalogs().create("sales");
        lake.sql().script("""
                USE CATALOG sales;
                CREATE TABLE orders (id BIGINT, customer STRING, amount DECIMAL(10,2));
                INSERT INTO orders VALUES (1, 'Ana', 459.90), (2, 'Ana', 0.10), (3, 'Bo', 12.00);
                """);
    }

    @Test
    void totalsAreSummedByCustomer(MiniLake lake) {
        List<Total> totals = lake.sql()
                .query("SELECT customer, sum(amount) AS amount FROM orders GROUP BY ALL HAVING sum(amount) > :least")
                .bind("least", 100)
                .list(Total.class);

        assertThat(totals).containsExactly(new Total("Ana", new BigDecimal("460.00")));
    }

    @Test
    void theNightlyJobRemovesSmallOrders(MiniLake lake) {
        SavedQuery query = lake.queries().create("prune", "DELETE FROM sales.default.orders WHERE amount < 1");
        Job job = lake.jobs().create("nightly", Task.sql("prune", query));

        assertThat(lake.jobs().runAndWait(job.id(), Duration.ofSeconds(30)).succeeded())
                .isTrue();
        assertThat(lake.sql().query("SELECT id FROM orders ORDER BY id").list(Long.class))
                .containsExactly(1L, 3L);
    }
}
