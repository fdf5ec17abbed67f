package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.document.Documents;
import dev.minilake.internal.base.thread.Workers;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Run;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Starts the runs of jobs that have triggers. Files and tables can change from outside, so it looks at them often. */
final class Triggers {
    /** The field of a run's request that holds what {@code {{job.trigger...}}} can refer to. */
    static final String FACTS = "trigger_facts";

    private static final Duration LOOK_EVERY = Duration.ofMillis(200);
    private static final int REST_PER_WORK = 10;
    private static final String FAILURE = "failure";
    // Marks the state of a trigger until a look succeeds, since only that tells what was there already.
    private static final String BLIND = "blind";

    /** What triggers need of the jobs. */
    interface Target {
        Optional<Job> job(long jobId);

        Optional<Run> newestRun(long jobId);

        /** Whether a new run would not have to wait. */
        boolean hasRoom(long jobId);

        void start(Doc request, String runType);
    }

    private final Target jobs;
    private final TriggerSources sources;
    private final JobAccess access;
    private final Clock clock;
    private final Workers workers;
    // By job: the state of each of its triggers that is not paused.
    private final Documents states;
    private boolean watching;

    Triggers(Target jobs, TriggerSources sources, JobAccess access, Clock clock, Workers workers, Documents states) {
        this.jobs = jobs;
        this.sources = sources;
        this.access = access;
        this.clock = clock;
        this.workers = workers;
        this.states = states;
    }

    /** Follows a job that has been made, changed or deleted. Do not hold the jobs' lock, which starting a run takes. */
    void follow(long jobId) {
        if (states.find(Long.toString(jobId)).isPresent()
                || jobs.job(jobId)
                        .filter(job -> !Trigger.of(job.settings()).isEmpty())
                        .isPresent()) {
            admitted(() -> look(jobId));
        }
    }

    /** Takes note of what has happened, and starts the runs that are due. */
    void startDue() {
        if (!states.view().isEmpty()) {
            admitted(() -> states.view().keySet().forEach(id -> look(Long.parseLong(id))));
        }
    }

    /** Has the next look made soon, on a thread of the lake's. */
    void resume(List<Job> all) {
        List<Job> triggered =
                all.stream().filter(job -> isFollowable(job.settings())).toList();
        if (!triggered.isEmpty()) {
            workers.schedule(() -> workers.fork(() -> triggered.forEach(job -> follow(job.id()))), Duration.ZERO);
        }
    }

    /** Earlier releases stored triggers without checking them. */
    private static boolean isFollowable(Doc settings) {
        try {
            Trigger.check(settings);
            return !Trigger.of(settings).isEmpty();
        } catch (MiniLakeException e) {
            LoggerFactory.getLogger(Triggers.class)
                    .warn("The trigger of job '{}' starts no runs: {}", settings.get("name"), e.getMessage());
            return false;
        }
    }

    /** A reset waits for the work, and work during one is left out. */
    private void admitted(Runnable look) {
        Workers.Work work = new Workers.Work() {
            @Override
            public void run() {
                look.run();
            }

            @Override
            public void cancel() {}
        };
        try {
            workers.runHere(workers.admitNow(() -> work));
        } catch (MiniLakeException e) {
            LoggerFactory.getLogger(Triggers.class).debug("Triggers were not evaluated", e);
        }
    }

    private synchronized void look(long jobId) {
        String key = Long.toString(jobId);
        Job job = jobs.job(jobId).orElse(null);
        List<Doc> next = new ArrayList<>();
        if (job != null) {
            for (Trigger trigger : Trigger.of(job.settings())) {
                if (!trigger.isPaused()) {
                    next.add(evaluate(job, trigger));
                }
            }
        }
        Doc all = Doc.of("triggers", next);
        if (next.isEmpty()) {
            states.remove(key);
        } else if (!states.find(key).equals(Optional.of(all))) {
            states.put(key, all);
        }
        if (!watching && !next.isEmpty()) {
            watching = true;
            watchAfter(LOOK_EVERY);
        }
    }

    private Doc evaluate(Job job, Trigger trigger) {
        long now = clock.millis();
        Doc state = state(job, trigger);
        state = (state.isEmpty() ? Doc.of(BLIND, true) : state)
                .with("watches", watched(trigger))
                .withDefault(TriggerRule.CHANGED_AT, now);
        for (String time : List.of(TriggerRule.CHANGED_AT, TriggerRule.FIRED_AT)) {
            // The clock may have been set back.
            state = state.withOptional(
                    time,
                    state.findNumber(time).map(then -> Math.min(then, now)).orElse(null));
        }
        try {
            TriggerRule rule = rule(job, trigger)
                    .orElseThrow(() -> new MiniLakeException(ErrorCode.NOT_IMPLEMENTED, Trigger.NOT_EVALUATED));
            if (state.has(BLIND)) {
                Doc unseen = state;
                state = access.as(access.runner(job), () -> rule.noteAbsent(unseen));
            }
            state = look(job, rule, state).without(FAILURE, BLIND);
            // The look may have dated a change later than its own start.
            long after = clock.millis();
            if (rule.isDue(state, after) && (rule.queues() || jobs.hasRoom(job.id()))) {
                jobs.start(
                        Doc.of(
                                "job_id",
                                job.id(),
                                "job_parameters",
                                trigger.parameters(),
                                FACTS,
                                Doc.of(trigger.kind(), rule.facts(state))),
                        rule.runType());
                state = rule.fired(state, after).with(TriggerRule.FIRED_AT, after);
            }
            return state;
        } catch (MiniLakeException e) {
            if (e.errorCode() == ErrorCode.CANCELLED
                    || Objects.equals(e.getMessage(), state.get(FAILURE, "description"))) {
                return state;
            }
            LoggerFactory.getLogger(Triggers.class)
                    .warn("The trigger of job {} starts no run: {}", job.id(), e.getMessage());
            return state.with(FAILURE, Doc.of("description", e.getMessage(), "timestamp", now));
        }
    }

    /** A trigger sees what the job's runs may. */
    private Doc look(Job job, TriggerRule rule, Doc state) {
        return access.as(access.runner(job), () -> rule.look(state, clock.millis(), state.has(BLIND)));
    }

    /** Empty for a trigger that is new or paused. */
    private Doc state(Job job, Trigger trigger) {
        return states.find(Long.toString(job.id())).stream()
                .flatMap(all -> all.docs("triggers").stream())
                .filter(state -> state.doc("watches").equals(watched(trigger)))
                .findFirst()
                .orElse(Doc.EMPTY);
    }

    /** A trigger whose waits change still owes a run for what it has seen. */
    private static Doc watched(Trigger trigger) {
        return trigger.settings()
                .only("url", "table_names", "interval", "unit", "quartz_cron_expression", "timezone_id")
                .with("kind", trigger.kind())
                .with("parameters", trigger.parameters());
    }

    private Optional<TriggerRule> rule(Job job, Trigger trigger) {
        TriggerRule rule = switch (trigger.kind()) {
            case Trigger.FILE_ARRIVAL -> new FileArrivalRule(trigger, sources.files());
            case Trigger.TABLE_UPDATE -> new TableUpdateRule(trigger, sources.tables());
            case Trigger.PERIODIC, Trigger.SCHEDULE -> new PeriodicRule(trigger);
            case Trigger.CONTINUOUS -> new ContinuousRule(() -> jobs.newestRun(job.id()));
            default -> null;
        };
        return Optional.ofNullable(
                trigger.whole().has(Trigger.SQL_CONDITION)
                                || trigger.whole().has(Trigger.SCHEDULE, Trigger.SQL_CONDITION)
                        ? null
                        : rule);
    }

    /** The facts for a run that no trigger started, so that the job's references still have values. */
    Doc facts(Job job) {
        Doc facts = Doc.EMPTY;
        for (Trigger trigger : Trigger.of(job.settings())) {
            TriggerRule rule = rule(job, trigger).orElse(null);
            if (rule != null) {
                facts = facts.with(
                        trigger.kind(), rule.facts(state(job, trigger).without("updated")));
            }
        }
        return facts;
    }

    /** The fields that {@code include_trigger_state} and {@code include_trigger_history} add to a job. */
    Doc shown(Job job) {
        List<Doc> details = new ArrayList<>();
        for (Trigger trigger : Trigger.of(job.settings())) {
            Doc state = state(job, trigger);
            Doc history = Doc.EMPTY
                    .withOptional("last_failed", state.get(FAILURE))
                    .withOptional(
                            "last_triggered",
                            state.findNumber(TriggerRule.FIRED_AT)
                                    .map(time -> Doc.of("timestamp", time))
                                    .orElse(null));
            Doc shown = Doc.of("pause_status", trigger.isPaused() ? "PAUSED" : "UNPAUSED")
                    .with(
                            trigger.kind(),
                            rule(job, trigger).map(rule -> rule.shown(state)).orElse(Doc.EMPTY));
            details.add(Doc.of("state", shown, "history", history));
        }
        if (details.isEmpty()) {
            return Schedules.isHeldBack(job.settings())
                    ? Doc.of("trigger_history", Doc.of("last_failed", Doc.of("description", Trigger.NOT_EVALUATED)))
                    : Doc.EMPTY;
        } else if (!job.settings().docs("triggers").isEmpty()) {
            return Doc.of("trigger_details", details);
        }
        Doc only = details.get(0).doc("state");
        return Doc.of(
                "trigger_state",
                        only.without(Trigger.TABLE_UPDATE).withOptional("table", only.get(Trigger.TABLE_UPDATE)),
                "trigger_history", details.get(0).get("history"));
    }

    // Not on the timer's thread, which also ends the runs that time out.
    private void watchAfter(Duration rest) {
        workers.schedule(() -> workers.fork(this::watch), rest);
    }

    private void watch() {
        long start = System.nanoTime();
        try {
            startDue();
        } finally {
            synchronized (this) {
                watching = !states.view().isEmpty();
                if (watching) {
                    // A large folder is looked at less often.
                    watchAfter(LOOK_EVERY.plusNanos(REST_PER_WORK * (System.nanoTime() - start)));
                }
            }
        }
    }
}
