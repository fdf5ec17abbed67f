package dev.minilake.jobs;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.List;

/** A job: a view of the REST API's {@code Job}. */
public final class Job extends Resource {
    /** A view of {@code doc}. */
    public Job(Doc doc) {
        super(doc);
    }

    /** The {@code job_id}. */
    public long id() {
        return doc().number("job_id");
    }

    /** The name, which need not be unique. */
    public String name() {
        return settings().text("name");
    }

    /** What the job was created with, and the defaults. */
    public Doc settings() {
        return doc().doc("settings");
    }

    /** The tasks, in the order they were given. */
    public List<Task> tasks() {
        return settings().docs("tasks").stream().map(Task::new).toList();
    }

    @Override
    public String toString() {
        return "Job[" + id() + ", " + name() + "]";
    }
}
