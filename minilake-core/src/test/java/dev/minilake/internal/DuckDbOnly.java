package dev.minilake.internal;

import dev.minilake.MiniLake;

/** A lake that gives DuckDB even the smallest queries, which would else run in Java. */
public final class DuckDbOnly {
    private static final String PROPERTY = "minilake.duckdbOnly";

    private DuckDbOnly() {}

    public static MiniLake start() {
        return start(MiniLake.builder());
    }

    public static MiniLake start(MiniLake.Builder builder) {
        String before = System.getProperty(PROPERTY, "false");
        System.setProperty(PROPERTY, "true");
        try {
            return builder.start();
        } finally {
            System.setProperty(PROPERTY, before);
        }
    }
}
