package dev.minilake.internal.catalog;

import dev.minilake.Doc;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of tables live. Statements are translated once, into DuckDB queries, and a storage only applies what
 * those give. Every method that writes is called with the table's lock held, inside the DuckDB transaction that also
 * saves the table's entry. A query of rows has the table's columns, in order and already checked.
 */
public interface TableStorage {
    /** The name of the BIGINT column that identifies a row, for as long as one {@link StoredTable} is in use. */
    String ROW_ID = "minilake row";

    /** Makes the table, with the rows of a query if one is given, in place of any table of that name. */
    Entry create(Operation operation, Entry table, @Nullable String rows);

    /** The table as it is now, for one statement. */
    StoredTable open(Operation operation, Entry table);

    /** The entry with the definition that holds now, which another engine may have changed. */
    default Entry current(Operation operation, Entry table) {
        return table;
    }

    /**
     * Follows a change of the table's entry, and returns the entry to save.
     *
     * @param reshapes whether the old rows no longer fit the columns as they are
     */
    Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes, boolean reshapes);

    /** Follows the drop of a table that can still be brought back. */
    default void setAside(Entry table) {}

    /** Deletes what the table has outside its catalog's database, which has been dropped. */
    default void discard(Entry table) {}

    /** Moves the table within its catalog. */
    void rename(Operation operation, Entry table, ObjectName to);

    void drop(Operation operation, Entry table);

    /** One version of a table's rows. */
    interface StoredTable {
        /** The columns and constraints that hold for this version. */
        Entry entry();

        /** DuckDB text for a FROM clause, with the table's columns in order. */
        String scan();

        /** As {@link #scan()}, with {@link #ROW_ID} as one more column. */
        String scanWithRowIds();

        /** A scan that may leave out rows which fail {@code filter}, a condition on {@code columns}. */
        default String scan(List<Expr.Column> columns, @Nullable Expr filter, boolean rowIds) {
            return rowIds ? scanWithRowIds() : scan();
        }

        /** The rows for a query. */
        default Plan.Source querySource() {
            return (columns, filter) -> scan(columns, filter, false);
        }

        /** Applies all of a change, or none. */
        Counts write(Change change);
    }

    /**
     * What one statement does to a table, as DuckDB queries. At most one of them reads the table itself: when a
     * statement needs more, it stages its rows first. So they can run in any order, and each must run only once.
     *
     * @param operation the name that Delta's history gives it, such as WRITE or MERGE
     * @param deleteAll whether all existing rows go
     * @param deletes gives the ids of the rows that go
     * @param updates gives rows as they become, each followed by its id
     * @param inserts gives new rows
     * @param parameters what the history says that the statement asked for
     * @param metrics the numbers for the history that only the statement knows
     */
    record Change(
            String operation,
            boolean deleteAll,
            @Nullable String deletes,
            @Nullable String updates,
            @Nullable NewRows inserts,
            Doc parameters,
            Map<String, Long> metrics) {
        public Change(
                String operation,
                boolean deleteAll,
                @Nullable String deletes,
                @Nullable String updates,
                @Nullable String inserts) {
            this(
                    operation,
                    deleteAll,
                    deletes,
                    updates,
                    inserts == null ? null : NewRows.of(inserts),
                    Doc.EMPTY,
                    Map.of());
        }

        /** Adds rows, in the place of all others if {@code overwrites}. */
        public static Change writing(NewRows rows, boolean overwrites) {
            return new Change("WRITE", overwrites, null, null, rows, Doc.EMPTY, Map.of());
        }

        public Change described(Doc asked, Map<String, Long> measured) {
            return new Change(operation, deleteAll, deletes, updates, inserts, asked, measured);
        }
    }

    /** How many rows a change touched. */
    record Counts(long deleted, long updated, long inserted) {}
}
