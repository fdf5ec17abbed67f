package example;

import dev.minilake.MiniLake;
import org.junit.jupiter.api.Test;
import static org.junit.jupiter.api.Assertions.assertEquals;

class QueryTest {
    @Test
    void runsAQuery() {
        try (MiniLake lake = MiniLake.start()) {
            lake.sql().execute("CREATE TABLE answers AS SELECT 6 * 7 AS answer");
            assertEquals(42, lake.sql().query("SELECT answer FROM answers").one(Integer.class));
        }
    }
}
