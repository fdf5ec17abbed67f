package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.statement.SqlService;
import dev.minilake.internal.statement.TableCommits;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Fires on commits that change the rows of tables, or of the tables behind views. */
record TableUpdateRule(Trigger trigger, SqlService sql) implements TriggerRule {
    private static final String TABLES = "tables";
    private static final String UPDATED = "updated";

    @Override
    public String runType() {
        return "TABLE";
    }

    @Override
    public Doc look(Doc state, long now, boolean first) {
        Doc next = state;
        Doc tables = Doc.EMPTY;
        Set<String> updated = new TreeSet<>(state.texts(UPDATED));
        for (String name : trigger.tables()) {
            TableCommits commits = sql.commitsAfter(
                    name, state.findDoc(TABLES, name, "versions").orElse(Doc.EMPTY));
            Doc table = state.findDoc(TABLES, name).orElse(Doc.EMPTY).with("versions", commits.versions());
            if (commits.newest().isPresent()) {
                table = table.with("version", commits.newest().get().version())
                        .with("time", commits.newest().get().time());
                if (!first || state.has(TABLES, name)) {
                    updated.add(name);
                    next = next.with(CHANGED_AT, now);
                }
            }
            tables = tables.with(name, table);
        }
        return next.with(TABLES, tables).with(UPDATED, List.copyOf(updated));
    }

    @Override
    public Doc noteAbsent(Doc state) {
        Doc tables = state.findDoc(TABLES).orElse(Doc.EMPTY);
        for (String name : trigger.tables()) {
            try {
                sql.commitsAfter(name, Doc.EMPTY);
            } catch (MiniLakeException e) {
                tables = e.errorClass().equals(Optional.of("TABLE_OR_VIEW_NOT_FOUND"))
                        ? tables.with(name, Doc.EMPTY)
                        : tables;
            }
        }
        return state.with(TABLES, tables);
    }

    @Override
    public boolean isDue(Doc state, long now) {
        List<String> updated = state.texts(UPDATED);
        return (trigger.needsAllTables() ? updated.containsAll(trigger.tables()) : !updated.isEmpty())
                && trigger.hasWaited(state, now);
    }

    @Override
    public Doc fired(Doc state, long now) {
        return state.with(UPDATED, List.of());
    }

    @Override
    public Doc facts(Doc state) {
        Doc facts = Doc.of("updated_tables", state.texts(UPDATED));
        for (String name : trigger.tables()) {
            Doc commit = Doc.of(
                    "version", state.findNumber(TABLES, name, "version").orElse(0L),
                    "commit_timestamp",
                            References.time(
                                    state.findNumber(TABLES, name, "time").orElse(0L)));
            // The name can be left out of a reference if there is only one.
            facts = (trigger.tables().size() == 1 ? facts.merge(commit) : facts).with(name, commit);
        }
        return facts;
    }

    @Override
    public Doc shown(Doc state) {
        List<Doc> tables = trigger.tables().stream()
                .map(name -> Doc.of(
                        "table_name",
                        name,
                        "has_seen_updates",
                        state.texts(UPDATED).contains(name)))
                .toList();
        return Doc.of("last_seen_table_states", tables, "using_scalable_monitoring", false);
    }
}
