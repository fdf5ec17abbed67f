package dev.minilake.sql;

import java.util.List;
import javax.sql.DataSource;

/**
 * Runs SQL in one session: USE, SET, variables and temporary views last from one statement to the next. A failed
 * statement throws a {@link dev.minilake.MiniLakeException} with Databricks' error class. Interrupting the calling
 * thread cancels a statement that is waiting for another.
 */
public interface Sql {
    /** Runs one statement and returns all its rows. */
    default Result execute(String statement) {
        return query(statement).execute();
    }

    /** Runs statements separated by semicolons, in order, stopping at the first that fails. */
    List<Result> script(String statements);

    /** The statements of a script, as {@link #script} would run them. Nothing is run. */
    List<String> split(String statements);

    /** Prepares one statement of any kind. Nothing runs until the query is asked for its rows. */
    Query query(String statement);

    /** Opens another session, which starts in {@code main.default} and shares only the lake's data with this one. */
    SqlSession openSession();

    /**
     * The lake for JDBC code, with no socket and no vendor's driver. Each connection is another session. Statements
     * commit as they run, and results are held in memory.
     */
    DataSource dataSource();
}
