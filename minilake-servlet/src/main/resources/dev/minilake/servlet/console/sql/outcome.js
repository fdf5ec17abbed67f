// Shows what a run of the editor gave: a result or an error for each statement.
import { h } from "../common/dom.js";
import { download } from "../common/download.js";
import { count, duration } from "../common/format.js";
import { tabs } from "../common/tabs.js";
import { badge, button, empty, failure } from "../common/widgets.js";
import { toCsv } from "./csv.js";
import { resultGrid } from "./grid.js";

function resultView({ result, milliseconds }) {
  if (result.columns.length === 0) {
    return empty("Done", `The statement succeeded in ${duration(milliseconds)}.`);
  }
  const summary = h(
    "div",
    { class: "toolbar" },
    h("span", { class: "muted", role: "status" }, `${count(result.rows.length, "row")} in ${duration(milliseconds)}`),
    result.truncated && badge("Cut short: the result has more rows", "warn"),
    h(
      "div",
      { class: "actions" },
      button("Download CSV", () => download("result.csv", toCsv(result))),
    ),
  );
  return [summary, resultGrid(result)];
}

function errorView({ error, place, skipped }) {
  // The position in the message counts from the statement's start; the link counts from the editor's.
  const notice = failure(place ? new Error(error.message.replace(/; line \d+ pos \d+\s*$/, "")) : error);
  if (place) {
    notice.append(button(place.label, place.reveal));
  }
  return [notice, skipped > 0 && h("p", { class: "muted" }, `Not run: the ${count(skipped, "statement")} after it.`)];
}

export function outcomesView(outcomes) {
  const view = (outcome) => (outcome.error ? errorView(outcome) : resultView(outcome));
  if (outcomes.length === 1) {
    return view(outcomes[0]);
  }
  const panels = outcomes.map((outcome, i) => [
    `${i + 1}. ${/^\w*/.exec(outcome.statement.text)[0].toUpperCase()}`,
    () => view(outcome),
  ]);
  return tabs(Object.fromEntries(panels), panels.at(-1)[0]);
}
