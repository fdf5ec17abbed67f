package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.internal.base.document.RequestFields;
import dev.minilake.internal.base.thread.Workers;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Starts the runs of scheduled jobs. The lake's clock may jump, so it is looked at often rather than waited on. */
final class Schedules {
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);

    private record Due(Cron cron, ZoneId zone, Instant next) {}

    private final Clock clock;
    private final Workers workers;
    private final Consumer<Long> start;
    private final Map<Long, Due> byJob = new HashMap<>();
    private boolean watching;

    Schedules(Clock clock, Workers workers, Consumer<Long> start) {
        this.clock = clock;
        this.workers = workers;
        this.start = start;
    }

    static void check(Doc schedule) {
        new Cron(schedule.text("quartz_cron_expression"));
        zone(schedule);
        isPaused(schedule);
    }

    static boolean isPaused(Doc schedule) {
        return RequestFields.choice(schedule, "pause_status", "UNPAUSED", "PAUSED")
                .equals("PAUSED");
    }

    /** Earlier releases stored schedules with a condition, which must not be taken to hold. */
    static boolean isHeldBack(Doc settings) {
        return settings.has(Trigger.SCHEDULE, Trigger.SQL_CONDITION) && !isPaused(settings.doc(Trigger.SCHEDULE));
    }

    static Optional<Instant> next(Doc schedule, Instant after) {
        return new Cron(schedule.text("quartz_cron_expression")).next(after, zone(schedule));
    }

    private static ZoneId zone(Doc schedule) {
        try {
            return ZoneId.of(schedule.text("timezone_id"), ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw RequestFields.invalid("Invalid timezone_id '" + schedule.text("timezone_id") + "'.");
        }
    }

    /** Follows the schedule in a job's settings from now on, if they have one. */
    synchronized void follow(long jobId, Doc settings) {
        byJob.remove(jobId);
        if (isHeldBack(settings)) {
            LoggerFactory.getLogger(Schedules.class)
                    .warn("The schedule of job {} starts no run: {}", jobId, Trigger.NOT_EVALUATED);
            return;
        }
        settings.findDoc("schedule")
                .filter(schedule -> !isPaused(schedule))
                .ifPresent(schedule -> plan(jobId, new Cron(schedule.text("quartz_cron_expression")), zone(schedule)));
        if (!watching && !byJob.isEmpty()) {
            watching = true;
            workers.schedule(this::watch, LOOK_EVERY);
        }
    }

    /** Plans anew, from a time that the clock has been set back to. */
    synchronized void replan() {
        Map.copyOf(byJob).forEach((jobId, each) -> plan(jobId, each.cron(), each.zone()));
    }

    synchronized void clear() {
        byJob.clear();
    }

    private void plan(long jobId, Cron cron, ZoneId zone) {
        Instant now = clock.instant();
        byJob.put(jobId, new Due(cron, zone, cron.next(now, zone).orElse(Instant.MAX)));
    }

    /** Starts one run of each job that is due, however many of its times have passed. */
    void startDue() {
        takeDue().forEach(start);
    }

    private synchronized List<Long> takeDue() {
        Instant now = clock.instant();
        Map<Long, Due> due = new TreeMap<>(byJob);
        due.values().removeIf(each -> each.next().isAfter(now));
        byJob.keySet().removeAll(due.keySet());
        due.forEach((jobId, each) -> plan(jobId, each.cron(), each.zone()));
        return List.copyOf(due.keySet());
    }

    private void watch() {
        try {
            startDue();
        } finally {
            synchronized (this) {
                watching = !byJob.isEmpty();
                if (watching) {
                    workers.schedule(this::watch, LOOK_EVERY);
                }
            }
        }
    }
}
