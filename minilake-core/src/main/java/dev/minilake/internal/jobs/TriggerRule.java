package dev.minilake.internal.jobs;

import dev.minilake.Doc;

/** How one kind of trigger decides. Its state is a document, so that snapshots and a durable lake keep it. */
interface TriggerRule {
    /** When the trigger last saw something new, or began to watch. */
    String CHANGED_AT = "changed_at";

    String FIRED_AT = "fired_at";

    /** The {@code trigger} of the runs that it starts. */
    String runType();

    /** The state with what has happened since. What the {@code first} look that succeeds finds is no news. */
    Doc look(Doc state, long now, boolean first);

    /** Until a look succeeds: notes what does not exist yet, since all of that will be news. */
    default Doc noteAbsent(Doc state) {
        return state;
    }

    boolean isDue(Doc state, long now);

    /** The state once it has started a run. */
    Doc fired(Doc state, long now);

    /** Whether it starts a run also while the job runs as often as it may, rather than wait. */
    default boolean queues() {
        return false;
    }

    /** What {@code {{job.trigger.KIND...}}} can refer to. */
    default Doc facts(Doc state) {
        return Doc.EMPTY;
    }

    /** The state as the API shows it. */
    Doc shown(Doc state);
}
