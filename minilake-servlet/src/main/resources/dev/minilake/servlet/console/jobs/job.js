// One job: its tasks, its runs and its settings.
import { confirmDeletion } from "../common/dialog.js";
import { fill, h, whenChanged } from "../common/dom.js";
import { codeEditor } from "../common/editor.js";
import { icon } from "../common/icons.js";
import { go, href, redraw } from "../common/links.js";
import { poll } from "../common/poll.js";
import { tabs } from "../common/tabs.js";
import { button, empty, failure, heading, loaded, toast } from "../common/widgets.js";
import { saveDraft } from "../files/source.js";
import { jobs } from "./api.js";
import { askForTask } from "./creation.js";
import { taskGraph } from "./graph.js";
import { runsTable } from "./runs.js";
import { taskView } from "./task.js";
import { sourceOf } from "./tasks.js";

function tasksView(job, firstKey, start, signal) {
  const { tasks = [] } = job.settings;
  if (tasks.length === 0) {
    return empty("No task list", "Press Add task, or see the settings.");
  }
  const panel = h("div", { class: "stack" });
  const graph = taskGraph(select);
  let shown = new AbortController();
  signal.addEventListener("abort", () => shown.abort());

  function select(key) {
    const task = tasks.find((candidate) => candidate.task_key === key) ?? tasks[0];
    shown.abort();
    shown = new AbortController();
    graph.draw(tasks, task.task_key);
    fill(panel, taskView(job, task, start, shown.signal));
  }

  select(firstKey);
  return [graph.element, panel];
}

async function runsView(id, signal) {
  const element = h("div", { class: "stack" });
  const draw = whenChanged((runs) => fill(element, runsTable(runs)));
  const update = async () => draw(await jobs.latestRuns(id));
  await update();
  poll(signal, 2000, update);
  return element;
}

function settingsView(job, signal) {
  const problem = h("div");
  const save = async () => {
    try {
      await jobs.reset(job.job_id, JSON.parse(editor.getValue()));
      toast("Saved the settings");
      redraw();
    } catch (error) {
      fill(problem, failure(error));
    }
  };
  const text = JSON.stringify(job.settings, null, 2);
  const editor = codeEditor({ label: "Settings", language: "json", text, signal, keys: { S: save } });
  const hint = h("span", { class: "muted" }, "As the Jobs API takes them.");
  const toolbar = h("div", { class: "toolbar" }, hint, h("div", { class: "actions" }, button("Save", save)));
  return [toolbar, problem, editor.container];
}

export async function jobPage([id, , taskKey], signal) {
  const job = await jobs.get(id);
  const { name, tasks = [] } = job.settings;
  const start = async () => {
    await Promise.all(tasks.map(sourceOf).filter(Boolean).map(saveDraft));
    go("job", id, "run", (await jobs.start(job.job_id)).run_id);
  };
  const remove = async () => {
    await jobs.remove(job.job_id);
    go("jobs");
  };
  return h(
    "div",
    { class: "page" },
    heading(
      [["Jobs", href("jobs")]],
      name,
      button("Delete", () => confirmDeletion(name, "Its scripts stay in the workspace.", remove)),
      button("Add task", () => askForTask(job)),
      button([icon("run"), "Run"], start, { class: "primary", title: "Saves the scripts first (Ctrl+Enter)" }),
    ),
    tabs({
      Tasks: () => tasksView(job, taskKey, start, signal),
      Runs: () => loaded(() => runsView(id, signal)),
      Settings: () => settingsView(job, signal),
    }),
  );
}
