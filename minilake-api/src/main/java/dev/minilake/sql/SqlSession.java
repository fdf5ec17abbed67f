package dev.minilake.sql;

/** A session of one's own. A reset of the lake returns it to its first state. */
public interface SqlSession extends Sql, AutoCloseable {
    /** Cancels the session's statements, and drops its temporary views and variables. */
    @Override
    void close();
}
