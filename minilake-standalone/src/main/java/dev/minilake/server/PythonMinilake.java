package dev.minilake.server;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What eases a move from the Python minilake: its names of services, and advice on its variables. */
final class PythonMinilake {
    private static final Map<String, List<String>> SERVICES = Map.of(
            "alerts", List.of("sql_alerts"),
            "catchall", List.of(),
            "cluster_policies", List.of("clusters"),
            "grants", List.of("unity_catalog"),
            "instance_pools", List.of("clusters"),
            "preview_sql", List.of("sql_alerts", "sql_queries", "sql_warehouses"),
            "saved_queries", List.of("sql_queries"),
            "scim", List.of("identity"),
            "tokens", List.of("identity"),
            "workspace_admin", List.of("clusters", "repos", "settings"));

    private PythonMinilake() {}

    /** The services that have the routes of {@code names}, which are ours or theirs. */
    static String[] services(String... names) {
        return Stream.of(names)
                .flatMap(name -> SERVICES.getOrDefault(name, List.of(name)).stream())
                .distinct()
                .toArray(String[]::new);
    }

    /** A line for each variable that asks for something and has no effect here. */
    static List<String> warnings(Map<String, String> variables) {
        List<String> warnings = new ArrayList<>();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String advice = advice(variable.getKey());
            if (advice != null && !variable.getValue().strip().matches("(?i)|0|false|no")) {
                warnings.add("Warning: " + variable.getKey() + " is ignored. " + advice);
            }
        }
        Collections.sort(warnings);
        return warnings;
    }

    private static @Nullable String advice(String variable) {
        return switch (variable) {
            case "MINILAKE_DEV_CORS" -> "List the origins of your pages in MINILAKE_CORS_ORIGINS.";
            case "MINILAKE_MCP_ALLOWED_HOSTS" -> "List the names, without ports, in MINILAKE_ALLOWED_HOSTS.";
            case "MINILAKE_SNAPSHOT_PATH" -> "Set MINILAKE_DATA_DIR, where every write is kept.";
            case "MINILAKE_STATEMENT_CACHE_SIZE" -> "Remove it: results are kept for an hour.";
            case "MINILAKE_DUCKDB_EXTENSION_DIR" -> "Remove it: no extension is needed.";
            case "MINILAKE_DELTA_PACKAGE", "MINILAKE_IVY_SEED" ->
                "Remove it: the Delta jars for Spark 4.1 are built in.";
            case "MINILAKE_SPARK_PREWARM" -> "Run `docker pull` on MINILAKE_SPARK_IMAGE yourself.";
            case "MINILAKE_NOTEBOOK", "MINILAKE_NOTEBOOK_DIR", "MINILAKE_NOTEBOOK_PATH", "MINILAKE_NOTEBOOK_PORT" ->
                "For JupyterLab, use the jupyter profile of compose.yaml.";
            default -> null;
        };
    }
}
