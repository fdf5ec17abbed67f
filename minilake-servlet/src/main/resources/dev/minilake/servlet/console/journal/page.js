// The requests and statements that the lake has served, newest first, as they come.
import { api, send } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { count, dateTime, duration } from "../common/format.js";
import { poll } from "../common/poll.js";
import { badge, button, empty, heading, table, tableRow } from "../common/widgets.js";

const JOURNAL = "/_minilake/journal";
const MOST_KEPT = 5000;
const MOST_SHOWN = 500;

const isUnimplemented = (entry) => entry.status === 501 || /^\[UNSUPPORTED_FEATURE\.MINILAKE]/.test(entry.error);
const FILTERS = {
  Everything: () => true,
  Requests: (entry) => entry.kind === "REQUEST",
  Statements: (entry) => entry.kind === "STATEMENT",
  Failures: (entry) => Boolean(entry.error) || entry.status >= 400,
  "Not implemented": isUnimplemented,
};

function row(entry) {
  const failed = FILTERS.Failures(entry);
  const tone = isUnimplemented(entry) ? "solid" : failed ? "warn" : "good";
  return tableRow(
    [
      h("time", { title: dateTime(entry.time_ms) }, new Date(entry.time_ms).toLocaleTimeString()),
      badge(entry.status ?? (failed ? "Failed" : "OK"), tone),
      h("code", { title: entry.user }, entry.method ?? "SQL"),
      [h("code", {}, entry.path ?? entry.text), entry.error && h("div", { class: "muted" }, entry.error)],
      duration(entry.duration_ms),
    ],
    { class: isUnimplemented(entry) && "unimplemented" },
  );
}

export async function journalPage(_segments, signal) {
  const options = Object.keys(FILTERS).map((name) => h("option", {}, name));
  const filter = h("select", { "aria-label": "Show", onchange: draw }, options);
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: draw });
  const summary = h("div", { class: "actions muted" });
  const list = h("div", { class: "stack journal" });
  let entries = [];

  function showUnimplemented() {
    filter.value = "Not implemented";
    draw();
  }

  function draw() {
    const wanted = search.value.toLowerCase();
    const mentions = ({ method, path, status, text, error }) =>
      [method, path, status, text, error].join(" ").toLowerCase().includes(wanted);
    const matching = entries.filter(FILTERS[filter.value]).filter(mentions);
    const gaps = entries.filter(isUnimplemented).length;
    fill(
      summary,
      matching.length > MOST_SHOWN && `The latest ${MOST_SHOWN} of `,
      count(matching.length, "call"),
      gaps > 0 && button(`${gaps} not implemented`, showUnimplemented, { class: "danger" }),
    );
    const scrolled = list.firstChild?.scrollTop ?? 0;
    const nothing =
      entries.length > 0
        ? empty("Nothing matches", "Change the filter or the search.")
        : empty("Nothing yet", "Point a client at this lake, and its calls appear here.");
    const rows = matching.slice(-MOST_SHOWN).reverse().map(row);
    fill(list, rows.length > 0 ? table(["Time", "Status", "Kind", "Call", "Took"], rows) : nothing);
    list.firstChild.scrollTop = scrolled;
  }

  // The newest entry is asked for again: if it is gone, the journal was cleared or the lake reset.
  async function update() {
    const last = entries.at(-1);
    const { entries: fresh = [] } = await api.get(JOURNAL, { after: last && Math.max(0, last.sequence - 1) });
    const continues = last && fresh[0]?.sequence === last.sequence && fresh[0].time_ms === last.time_ms;
    if (last && !continues) {
      entries = [];
      await update();
      draw();
    } else if (fresh.length > (last ? 1 : 0)) {
      entries = entries.slice(0, -1).concat(fresh).slice(-MOST_KEPT);
      draw();
    }
  }

  await update();
  draw();
  poll(signal, 1000, update);
  const clear = button("Clear", () => send("DELETE", JOURNAL).then(update));
  return h(
    "div",
    { class: "page" },
    heading([], "Journal", clear),
    h("div", { class: "toolbar" }, filter, search, summary),
    list,
  );
}
