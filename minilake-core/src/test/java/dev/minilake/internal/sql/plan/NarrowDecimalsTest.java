package dev.minilake.internal.sql.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import dev.minilake.internal.DuckDbOnly;
import dev.minilake.sql.Sql;
import java.math.BigDecimal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NarrowDecimalsTest {
    @AutoClose
    private final MiniLake lake = DuckDbOnly.start();

    private final Sql sql = lake.sql();

    @ParameterizedTest
    @ValueSource(strings = {"1.25", "9999999999.99"})
    void aSumOfProductsIsExactWhetherOrNotItFitsInALong(String text) {
        sql.execute("CREATE TABLE t AS SELECT CAST(" + text + " AS DECIMAL(12,2)) AS a FROM range(3)");
        BigDecimal a = new BigDecimal(text);
        assertThat(sql.query("SELECT sum(a * a * (1 + a)) FROM t").one(BigDecimal.class))
                .isEqualTo(a.multiply(a).multiply(a.add(BigDecimal.ONE)).multiply(BigDecimal.valueOf(3)));
    }

    @Test
    void anOverflowOfSparksTypeIsStillAnError() {
        sql.execute("CREATE TABLE t AS SELECT CAST(9e36 AS DECIMAL(37,0)) AS a");
        assertThatThrownBy(() -> sql.execute("SELECT sum(a * 100) FROM t"))
                .hasMessageContaining("NUMERIC_VALUE_OUT_OF_RANGE");
    }
}
