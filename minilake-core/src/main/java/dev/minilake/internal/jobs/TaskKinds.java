package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.store.Fields;
import dev.minilake.jobs.Task;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds what runs a task. */
final class TaskKinds {
    private final Map<String, TaskKind> byField;

    TaskKinds(List<TaskKind> kinds) {
        byField = kinds.stream().collect(Collectors.toUnmodifiableMap(TaskKind::field, kind -> kind));
    }

    /** A kind that cannot be run is accepted here, so that a bundle or a Terraform plan can still be deployed. */
    void check(Task task) {
        String field = fieldOf(task);
        Doc settings = task.doc().doc(field);
        TaskKind kind = byField.get(field);
        if (kind != null) {
            kind.check(settings);
        }
    }

    Doc run(Task task, TaskKind.Context context) {
        String field = fieldOf(task);
        TaskKind kind = byField.get(field);
        if (kind == null) {
            throw new MiniLakeException(
                    ErrorCode.NOT_IMPLEMENTED,
                    "MiniLake cannot run a " + field + ". It runs: " + String.join(", ", byField.keySet()) + ".");
        }
        return kind.run(task.doc().doc(field), context);
    }

    private static String fieldOf(Task task) {
        List<String> fields = task.doc().keys().stream()
                .filter(key -> key.endsWith("_task") && task.doc().has(key))
                .toList();
        if (fields.size() != 1) {
            throw Fields.invalid(
                    "Task '" + task.key() + "' must have exactly one field such as sql_task, but has " + fields + ".");
        }
        return fields.get(0);
    }
}
