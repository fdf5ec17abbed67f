// The dialogs that make a job and add a task. A new task gets a script in the workspace to start from.
import { ask, field } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { go } from "../common/links.js";
import { storeOf } from "../files/stores.js";
import { warehouseId } from "../sql/statements.js";
import { jobs } from "./api.js";
import { setLibraries } from "./libraries.js";

const STARTERS = {
  py: `from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()

spark.range(5).selectExpr("id", "id * id AS square").show()
`,
  sql: "SELECT current_timestamp() AS now\n",
};

function taskFields(key) {
  const pattern = { pattern: "[\\w\\-]{1,100}", title: "Letters, digits, - and _" };
  const kinds = [h("option", { value: "py" }, "PySpark script"), h("option", { value: "sql" }, "SQL file")];
  return [
    field("Task key", { name: "key", value: key, required: true, ...pattern }),
    h("label", { class: "field" }, "Kind", h("select", { name: "kind" }, kinds)),
  ];
}

export function dependencyFields(tasks, chosen = []) {
  const boxes = tasks.map(({ task_key: key }) =>
    h("label", {}, h("input", { type: "checkbox", name: "after", value: key, checked: chosen.includes(key) }), key),
  );
  return boxes.length > 0 && h("fieldset", {}, h("legend", {}, "Depends on"), boxes);
}

/** Writes a starter under a name that is still free, and returns its location. */
async function writeStarter(jobName, key, extension) {
  const folder = ["Workspace", "Shared", "jobs", jobName.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 100)];
  const store = storeOf(folder);
  await store.createFolder(folder);
  const taken = (await store.list(folder)).map((entry) => entry.name);
  let name = `${key}.${extension}`;
  for (let n = 2; taken.includes(name); n++) {
    name = `${key}_${n}.${extension}`;
  }
  await store.write([...folder, name], new Blob([STARTERS[extension]]), { overwrite: false });
  return `/${[...folder, name].join("/")}`;
}

async function addTask(settings, form) {
  if (!settings.tasks?.length && Object.keys(settings).some((name) => name.endsWith("_task"))) {
    throw new Error(
      "This job has the single task of Jobs API 2.0, which a task list would replace. Edit its settings.",
    );
  }
  const task = { task_key: form.get("key") };
  if (settings.tasks?.some((other) => other.task_key === task.task_key)) {
    throw new Error(`The job already has a task '${task.task_key}'.`);
  }
  const path = await writeStarter(settings.name, task.task_key, form.get("kind"));
  if (form.get("kind") === "sql") {
    task.sql_task = { warehouse_id: await warehouseId(), file: { path, source: "WORKSPACE" } };
  } else {
    task.spark_python_task = { python_file: path };
    setLibraries(settings, task, []);
  }
  if (form.has("after")) {
    task.depends_on = form.getAll("after").map((key) => ({ task_key: key }));
  }
  settings.tasks = [...(settings.tasks ?? []), task];
}

export function askForJob() {
  const fields = [field("Name", { name: "name", required: true }), taskFields("main")];
  return ask("New job", fields, "Create", async (form) => {
    const settings = { name: form.get("name") };
    await addTask(settings, form);
    go("job", (await jobs.create(settings)).job_id);
  });
}

export function askForTask(job) {
  return ask("Add task", [taskFields(""), dependencyFields(job.settings.tasks ?? [])], "Add", async (form) => {
    await jobs.change(job.job_id, (settings) => addTask(settings, form));
    go("job", job.job_id, "task", form.get("key"));
  });
}
