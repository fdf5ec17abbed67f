package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.disk.Disk;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Fires on a name that is new below a folder. As on Databricks, to overwrite a file is no arrival. */
record FileArrivalRule(Trigger trigger, TaskFiles files) implements TriggerRule {
    private static final String NAMES = "files";
    private static final String ARRIVED = "arrived";

    @Override
    public String runType() {
        return "FILE_ARRIVAL";
    }

    @Override
    public Doc look(Doc state, long now, boolean first) {
        String url = trigger.settings().text("url");
        files.require(url, false, true);
        List<String> names = new ArrayList<>();
        collect(files.locate(url), "", names);
        boolean arrived = (!first || state.has(NAMES)) && !new HashSet<>(state.texts(NAMES)).containsAll(names);
        return (arrived ? state.with(ARRIVED, true).with(CHANGED_AT, now) : state).with(NAMES, names);
    }

    @Override
    public Doc noteAbsent(Doc state) {
        try {
            files.require(trigger.settings().text("url"), false, true);
            return state;
        } catch (MiniLakeException e) {
            return e.errorCode().name().matches(".*(NOT_FOUND|DOES_NOT_EXIST)") ? state.with(NAMES, List.of()) : state;
        }
    }

    private static void collect(Path path, String name, List<String> names) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            Disk.list(path).forEach(child -> collect(child, name + "/" + child.getFileName(), names));
        } else if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            names.add(name);
        }
    }

    @Override
    public boolean isDue(Doc state, long now) {
        return state.has(ARRIVED) && trigger.hasWaited(state, now);
    }

    @Override
    public Doc fired(Doc state, long now) {
        return state.without(ARRIVED);
    }

    @Override
    public Doc facts(Doc state) {
        return Doc.of("location", trigger.settings().text("url"));
    }

    @Override
    public Doc shown(Doc state) {
        return Doc.of("using_file_events", false);
    }
}
