package dev.minilake.internal.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.internal.sql.SqlFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Long results with text in them, which are read in the driver's chunks. */
class ChunkCellsTest extends SqlFixture {
    @Test
    void everyTypeReadsAsInAShortResult() {
        List<String> items = List.of(
                "id",
                "int(id)",
                "smallint(id % 9)",
                "tinyint(id % 9)",
                "id % 2 = 0",
                "id / 7",
                "float(id / 7)",
                "CAST(id / 7 AS DECIMAL(9,2))",
                "CAST(-id AS DECIMAL(38,10)) * 99999999999999999",
                "CAST(id % 9 AS DECIMAL(2,1))",
                "repeat('\u00e9\\u0000\uD83D\uDE00', int(id % 9))",
                "binary(string(id))",
                "date_add(DATE'1969-12-25', int(id))",
                "timestamp(id)",
                "CAST(timestamp(id) AS TIMESTAMP_NTZ)",
                "make_ym_interval(0, int(id))",
                "make_dt_interval(int(id))",
                "make_interval(0, int(id))",
                "array(id, NULL)",
                "map('k', id)",
                "struct(id)",
                "parse_json(string(id))");
        String query = "SELECT NULL, "
                + String.join(
                        ", ",
                        items.stream()
                                .map(item -> "if(id % 5 = 0, NULL, " + item + ")")
                                .toList());

        List<String> inChunks = rows(query + " FROM range(10000) WHERE id < 2500");

        assertThat(inChunks).hasSize(2500).isEqualTo(rows(query + " FROM range(2500)"));
    }

    @Test
    void aFailureAfterTheFirstRowsIsNoShortResult() {
        assertFails("SELECT string(id), 1 / (id - 300000) FROM range(400000)", "DIVIDE_BY_ZERO");
        assertFails("SELECT string(id), 1 / (id - 3) FROM range(400000)", "DIVIDE_BY_ZERO");
    }
}
