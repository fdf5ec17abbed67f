package dev.minilake.server.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.minilake.MiniLake;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;

/** The in-process data source. It is tested here to share the contract of Databricks' driver. */
class DataSourceTest extends JdbcContract {
    @AutoClose
    private final MiniLake lake = MiniLake.start();

    @Override
    MiniLake lake() {
        return lake;
    }

    @Override
    Connection connect() throws SQLException {
        return lake.sql().dataSource().getConnection();
    }

    @Test
    void springAndJdbiRunOnAPool() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(lake.sql().dataSource());
            JdbcTemplate spring = new JdbcTemplate(pool);
            LocalDate day = LocalDate.of(2024, 1, 2);

            spring.execute("CREATE TABLE orders (id BIGINT, day DATE, note STRING)");
            spring.batchUpdate(
                    "INSERT INTO orders VALUES (?, ?, ?)",
                    List.of(new Object[] {1, day, "a"}, new Object[] {2, null, null}));
            Jdbi jdbi = Jdbi.create(pool);
            jdbi.useTransaction(handle -> handle.createUpdate("UPDATE orders SET note = :note WHERE id = :id")
                    .bind("note", "b")
                    .bind("id", 2)
                    .execute());

            assertThat(spring.queryForObject("SELECT max(day) FROM orders", LocalDate.class))
                    .isEqualTo(day);
            assertThat(new NamedParameterJdbcTemplate(pool)
                            .queryForMap("SELECT * FROM orders WHERE id IN (:ids)", Map.of("ids", List.of(1, 7))))
                    .isEqualTo(Map.of("id", 1L, "day", Date.valueOf(day), "note", "a"));
            List<String> notes = jdbi.withHandle(handle -> handle.createQuery("SELECT note FROM orders ORDER BY id")
                    .mapTo(String.class)
                    .list());
            assertThat(notes).containsExactly("a", "b");
            assertThatThrownBy(() -> spring.execute("SELECT nothing FROM orders"))
                    .isInstanceOf(BadSqlGrammarException.class);
        }
    }

    @Test
    void aChangeCannotBeRolledBack() throws SQLException {
        connection.setAutoCommit(false);
        statement.execute("SELECT 1");
        connection.rollback();
        statement.execute("CREATE TABLE t AS SELECT 1 AS id");

        assertThatThrownBy(connection::rollback).isInstanceOf(SQLFeatureNotSupportedException.class);
        assertThat(query("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void collectionsAreBoundAndRead() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?, ?");
        query.setObject(1, List.of(1, 2));
        query.setObject(2, Map.of("k", "v"));
        ResultSet rows = query.executeQuery();

        assertThat(rows.next()).isTrue();
        assertThat(List.of(rows.getObject(1, List.class), rows.getObject(2, Map.class)))
                .isEqualTo(List.of(List.of(1, 2), Map.of("k", "v")));
    }

    @Test
    void misuseIsNamed() throws SQLException {
        ResultSet rows = statement.executeQuery("SELECT 'x' AS name, 3000000000 AS big");

        assertThatThrownBy(() -> rows.getString(1)).hasMessageContaining("not on a row");
        rows.next();
        assertThatThrownBy(() -> rows.getInt("name"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("CAST_INVALID_INPUT");
        assertThatThrownBy(() -> rows.getInt("big")).hasMessageContaining("CAST_OVERFLOW");
        assertThatThrownBy(() -> rows.getString(3)).hasMessageContaining("no column 3");
        assertThatThrownBy(rows::previous).hasMessageContaining("ResultSet.previous");
        connection.close();
        assertThatThrownBy(rows::next).hasMessageContaining("closed");
    }
}
