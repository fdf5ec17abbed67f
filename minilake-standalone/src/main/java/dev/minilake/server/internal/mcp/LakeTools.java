package dev.minilake.server.internal.mcp;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.secrets.Secrets;
import dev.minilake.testing.Snapshot;
import dev.minilake.testing.Snapshots;
import java.util.List;

/** Secrets, snapshots and the reset. */
final class LakeTools {
    private LakeTools() {}

    static List<Tool> all() {
        return List.of(
                new Tool(
                                "manage_secrets",
                                (caller, arguments) -> secrets(caller.lake().secrets(), arguments),
                                """
                        Lists the keys of all secrets, sets a secret, or deletes one. Values are never returned;
                        a script reads one with dbutils.secrets.get(scope, key).""")
                        .required("action", Tool.oneOf("list", "put", "delete"), "What to do.")
                        .optional("scope", Tool.TEXT, "For put, which creates a missing scope, and delete.")
                        .optional("key", Tool.TEXT, "For put and delete.")
                        .optional("value", Tool.TEXT, "For put."),
                new Tool(
                                "snapshot",
                                (caller, arguments) -> snapshot(caller.lake().snapshots(), arguments),
                                """
                        Saves the whole lake (tables, files, jobs, secrets) under a name, or returns to such a
                        state and drops all changes since. Snapshots last until the server stops.""")
                        .required("action", Tool.oneOf("take", "restore", "list", "delete"), "What to do.")
                        .optional("name", Tool.TEXT, "Default: default."),
                new Tool("reset", (caller, arguments) -> reset(caller.lake()), """
                        Deletes every table, file, job and secret, for all users of this lake, and leaves the
                        empty schema main.default. Only a snapshot can undo it."""));
    }

    private static Answer secrets(Secrets secrets, Doc arguments) {
        String action = arguments.text("action");
        List<String> scopes =
                secrets.scopes().stream().map(scope -> scope.text("name")).toList();
        if (action.equals("list")) {
            return Answer.lines(
                    scopes.stream().map(scope -> scope + ": " + keys(secrets, scope)), "There are no secrets.");
        }
        String scope = arguments.text("scope");
        String key = arguments.text("key");
        if (action.equals("delete")) {
            secrets.delete(scope, key);
            return Answer.of("Deleted.");
        }
        String value = arguments.text("value");
        if (scopes.stream().noneMatch(scope::equalsIgnoreCase)) {
            secrets.createScope(scope);
        }
        secrets.put(scope, key, value);
        return Answer.of("Stored.");
    }

    private static String keys(Secrets secrets, String scope) {
        try {
            return secrets.list(scope).stream()
                    .map(secret -> secret.text("key"))
                    .toList()
                    .toString();
        } catch (MiniLakeException e) {
            // One closed scope must not hide the others.
            return e.getMessage();
        }
    }

    private static Answer snapshot(Snapshots snapshots, Doc arguments) {
        Snapshot snapshot = new Snapshot(arguments.findText("name").orElse("default"));
        switch (arguments.text("action")) {
            case "take" -> snapshots.take(snapshot.name());
            case "restore" -> snapshots.restore(snapshot);
            case "delete" -> snapshots.delete(snapshot);
            default -> {
                return Answer.lines(snapshots.list().stream().map(Snapshot::name), "There are no snapshots.");
            }
        }
        return Answer.of("Done.");
    }

    private static Answer reset(MiniLake lake) {
        lake.reset();
        return Answer.of("The lake is fresh.");
    }
}
