package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import dev.minilake.internal.store.DocumentStore;
import dev.minilake.internal.store.Documents;
import dev.minilake.internal.store.Fields;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.Lifecycle;
import dev.minilake.internal.store.Paging;
import dev.minilake.internal.work.Workers;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Jobs;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.RunOutput;
import dev.minilake.jobs.Task;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Jobs and their runs. */
public final class JobService implements Jobs, Lifecycle {
    private static final int PAGE_SIZE = 100;
    private static final int MAX_CONCURRENT_RUNS = 1000;

    private final DocumentStore store;
    private final Documents jobs;
    private final Documents runsByToken;
    private final RunStore runs;
    private final TaskKinds kinds;
    private final Clock clock;
    private final Workers workers = new Workers("minilake-job");
    // Oldest first; guarded by this.
    private final Map<Long, ActiveRun> active = new LinkedHashMap<>();

    public JobService(DocumentStore store, List<TaskKind> kinds, Clock clock) {
        this.store = store;
        this.jobs = store.collection("jobs");
        this.runsByToken = store.collection("run-tokens");
        this.runs = new RunStore(store, clock);
        this.kinds = new TaskKinds(kinds);
        this.clock = clock;
    }

    @Override
    public Job create(Doc request) {
        Doc settings = checked(request.without("access_control_list"));
        String runAs = settings.findText("run_as", "user_name")
                .or(() -> settings.findText("run_as", "service_principal_name"))
                .orElse(Ids.USER_NAME);
        return new Job(store.atomically(() -> {
            long id = store.nextNumber("jobs");
            Doc job = Doc.of("job_id", id, "creator_user_name", Ids.USER_NAME, "run_as_user_name", runAs);
            return jobs.put(
                    Long.toString(id), job.with("created_time", clock.millis()).with("settings", settings));
        }));
    }

    @Override
    public Job get(long jobId) {
        // The SDKs recognize this text, sent with status 400, as "not found".
        return find(jobId).orElseThrow(() -> Fields.invalid("Job " + jobId + " does not exist."));
    }

    @Override
    public Optional<Job> find(long jobId) {
        return jobs.find(Long.toString(jobId)).map(Job::new);
    }

    @Override
    public List<Job> list() {
        return jobs.view().descendingMap().values().stream().map(Job::new).toList();
    }

    @Override
    public Page<Job> list(Doc filter, PageRequest page) {
        Optional<String> name = filter.findText("name");
        Predicate<Doc> named = job -> name.isEmpty() || name.get().equalsIgnoreCase(job.text("settings", "name"));
        return Paging.page(jobs.view().descendingMap(), named, page, PAGE_SIZE).map(Job::new);
    }

    @Override
    public void delete(long jobId) {
        jobs.remove(Long.toString(get(jobId).id()));
        activeRunsOf(jobId).forEach(ActiveRun::cancel);
    }

    @Override
    public Run runNow(Doc request) {
        if (!request.texts("only").isEmpty()) {
            throw new MiniLakeException(ErrorCode.NOT_IMPLEMENTED, "MiniLake does not implement 'only' in run-now.");
        }
        request.textMap("sql_params");
        Optional<String> token =
                request.findText("idempotency_token").map(text -> request.number("job_id") + "/" + text);
        // Held throughout, so that two calls with one token start one run.
        synchronized (runsByToken) {
            Optional<Doc> earlier = token.flatMap(runsByToken::find);
            if (earlier.isPresent()) {
                return getRun(earlier.get().number("run_id"));
            }
            ActiveRun run = workers.admit(() -> enqueue(request, token));
            workers.runInBackground(run);
            return run.created;
        }
    }

    @Override
    public Run await(long runId, Duration timeout) {
        Optional<ActiveRun> run = findActive(getRun(runId).doc().number("job_run_id"));
        if (run.isPresent() && !run.get().await(timeout) && !getRun(runId).ended()) {
            throw new MiniLakeException(
                    ErrorCode.DEADLINE_EXCEEDED, "Run " + runId + " did not end within " + timeout + ".");
        }
        return getRun(runId);
    }

    @Override
    public Run getRun(long runId) {
        return runs.get(runId);
    }

    @Override
    public List<Run> listRuns(long jobId) {
        return runs.list(matching(Doc.of("job_id", jobId)));
    }

    @Override
    public Page<Run> listRuns(Doc filter, PageRequest page) {
        return runs.list(matching(filter), page);
    }

    @Override
    public RunOutput output(long runId) {
        Run run = getRun(runId);
        Collection<Run> tasks = run.tasks().values();
        if (tasks.size() > 1) {
            throw Fields.invalid("Retrieving the output of runs with multiple tasks is not supported."
                    + " Ask for the output of each task's run_id instead.");
        }
        return new RunOutput(
                runs.output(tasks.stream().findFirst().orElse(run).id()).with("metadata", run.doc()));
    }

    @Override
    public void cancel(long runId) {
        if (getRun(runId).doc().number("job_run_id") != runId) {
            throw new MiniLakeException(
                    ErrorCode.NOT_IMPLEMENTED, "MiniLake cancels the run of a job, not that of one task.");
        }
        findActive(runId).ifPresent(ActiveRun::cancel);
    }

    @Override
    public void stop() {
        workers.stop();
    }

    @Override
    public void start() {
        runs.list(run -> !run.ended())
                .forEach(run -> runs.endJob(run.id(), Outcome.FAILED, "MiniLake stopped while the run was active."));
        workers.resume();
    }

    @Override
    public void close() {
        workers.close();
    }

    private Doc checked(Doc request) {
        List<Task> tasks = request.docs("tasks").stream().map(Task::new).toList();
        for (Task task : new TaskGraph(tasks).inOrder()) {
            kinds.check(task);
            RunIf.of(task);
            task.doc().findFlag("disabled");
        }
        for (Doc parameter : request.docs("parameters")) {
            parameter.text("name");
            parameter.text("default");
        }
        request.textMap("tags");
        request.findFlag("queue", "enabled");
        return request.with("name", request.findText("name").orElse("Untitled"))
                .with(
                        "max_concurrent_runs",
                        Fields.within(request, "max_concurrent_runs", 0, MAX_CONCURRENT_RUNS)
                                .orElse(1L))
                .withDefault("format", "MULTI_TASK");
    }

    private synchronized ActiveRun enqueue(Doc request, Optional<String> token) {
        Job job = get(request.number("job_id"));
        boolean queues = request.findFlag("queue", "enabled")
                .or(() -> job.settings().findFlag("queue", "enabled"))
                .orElse(true);
        ActiveRun run = store.atomically(() -> {
            ActiveRun made = new ActiveRun(job, request, runs, kinds, this::forget);
            token.ifPresent(key -> runsByToken.put(key, Doc.of("run_id", made.created.id())));
            return made;
        });
        active.put(run.created.id(), run);
        advanceQueue(job);
        if (!queues || job.settings().number("max_concurrent_runs") == 0) {
            run.dequeue(false);
        }
        return run;
    }

    private synchronized void forget(ActiveRun run) {
        active.remove(run.created.id());
        advanceQueue(run.job);
    }

    private void advanceQueue(Job job) {
        activeRunsOf(job.id()).stream()
                .limit(job.settings().number("max_concurrent_runs"))
                .forEach(run -> run.dequeue(true));
    }

    private synchronized List<ActiveRun> activeRunsOf(long jobId) {
        return active.values().stream().filter(run -> run.job.id() == jobId).toList();
    }

    private synchronized Optional<ActiveRun> findActive(long runId) {
        return Optional.ofNullable(active.get(runId));
    }

    private static Predicate<Run> matching(Doc filter) {
        Optional<Long> jobId = filter.findNumber("job_id");
        Optional<String> type = filter.findText("run_type");
        boolean activeOnly = filter.findFlag("active_only").orElse(false);
        boolean completedOnly = filter.findFlag("completed_only").orElse(false);
        if (activeOnly && completedOnly) {
            throw Fields.invalid("Only one of active_only and completed_only can be true.");
        }
        long from = filter.findNumber("start_time_from").orElse(Long.MIN_VALUE);
        long to = filter.findNumber("start_time_to").orElse(Long.MAX_VALUE);
        return run -> (jobId.isEmpty() || jobId.get() == run.doc().number("job_id"))
                && (type.isEmpty() || type.get().equals(run.doc().text("run_type")))
                && !(run.ended() ? activeOnly : completedOnly)
                && from <= run.doc().number("start_time")
                && run.doc().number("start_time") <= to;
    }
}
