// Every job, and the latest runs, which include those submitted without a job.
import { fill, h, whenChanged } from "../common/dom.js";
import { count } from "../common/format.js";
import { href } from "../common/links.js";
import { poll } from "../common/poll.js";
import { button, empty, heading, table } from "../common/widgets.js";
import { jobs } from "./api.js";
import { askForJob } from "./creation.js";
import { runsTable } from "./runs.js";

function jobsTable(all) {
  if (all.length === 0) {
    return empty("No jobs yet", "Press New job, or create one with an SDK, Terraform or a bundle.");
  }
  return table(
    ["Name", "ID", "Tasks", "Schedule", "Creator"],
    all.map(({ job_id: id, settings, creator_user_name: creator }) => [
      h("a", { href: href("job", id) }, settings.name || "Untitled"),
      id,
      settings.tasks && count(settings.tasks.length, "task"),
      settings.schedule && h("code", {}, settings.schedule.quartz_cron_expression),
      creator,
    ]),
  );
}

export async function jobsPage(_segments, signal) {
  const lists = h("div", { class: "sections" });
  const draw = whenChanged((all, runs) =>
    fill(lists, jobsTable(all), runs.length > 0 && [h("h2", {}, "Latest runs"), runsTable(runs)]),
  );
  const update = async () => draw(...(await Promise.all([jobs.list(), jobs.latestRuns()])));
  await update();
  poll(signal, 2000, update);
  return h("div", { class: "page" }, heading([], "Jobs", button("New job", askForJob, { class: "primary" })), lists);
}
