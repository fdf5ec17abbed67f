package dev.minilake.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** DuckDB through its own driver, at its defaults: what MiniLake is measured against. */
final class BareDuckDb {
    private final Connection connection;

    BareDuckDb() {
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs a statement, and gives all cells of its result. */
    List<Object> run(String sql) throws SQLException {
        List<Object> cells = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                int width = rows.getMetaData().getColumnCount();
                while (rows.next()) {
                    for (int i = 1; i <= width; i++) {
                        cells.add(rows.getObject(i));
                    }
                }
            }
        }
        return cells;
    }

    void close() throws SQLException {
        connection.close();
    }
}
