// The SQL editor. It is built once, so that its text, its result and a running statement outlast a look at another page.
import { catalogTree } from "../catalog/tree.js";
import { fill, h } from "../common/dom.js";
import { codeEditor } from "../common/editor.js";
import { icon } from "../common/icons.js";
import { go } from "../common/links.js";
import { remembered } from "../common/storage.js";
import { tabs } from "../common/tabs.js";
import { button, empty, toast } from "../common/widgets.js";
import { completeSqlIn } from "./completion.js";
import { queryHistory } from "./history.js";
import { markError } from "./marker.js";
import { sqlName } from "./names.js";
import { outcomesView } from "./outcome.js";
import { statementsOf } from "./script.js";
import { currentSchema, executeInSession } from "./session.js";

const EXAMPLE = `CREATE OR REPLACE TABLE example_orders USING DELTA AS
SELECT id, array('north', 'south', 'west')[id % 3] AS region, CAST(id * 7.25 AS DECIMAL(10, 2)) AS amount
FROM range(1, 101);

SELECT region, count(*) AS orders, sum(amount) AS revenue FROM example_orders GROUP BY ALL ORDER BY revenue DESC`;

class SqlPage {
  #history = queryHistory((text) => this.append(text));
  #tree = catalogTree((node) => this.#insert(sqlName(node.kind === "column" ? [node.name] : node.path)));
  #schema = h("span", { class: "muted", title: "Change it with USE" });
  #cancel = button("Cancel", () => this.#running.abort(), { hidden: true });
  #output = h("section", { class: "stack output", "aria-label": "Result" });
  #editor = codeEditor({
    label: "SQL",
    language: "sql",
    text: remembered.get("sql", ""),
    keys: { Enter: () => this.#run() },
  });
  #forgetNames = completeSqlIn(this.#editor);
  #running = null;
  #mark = null;

  constructor() {
    const editor = this.#editor;
    editor.setOption("placeholder", "SELECT …");
    editor.on("change", () => remembered.set("sql", editor.getValue()));
    editor.container.classList.add("autofocus");
    const example = button("Write an example", () => this.append(EXAMPLE));
    fill(this.#output, empty("No result yet", "Ctrl+Enter runs the selection, or else everything.", example));
    const run = button([icon("run"), "Run"], () => this.#run(), { class: "primary", title: "Ctrl+Enter" });
    const toolbar = h("div", { class: "toolbar" }, run, this.#cancel, h("div", { class: "actions" }, this.#schema));
    this.element = h(
      "div",
      { class: "split" },
      h("aside", {}, tabs({ Tables: () => this.#tree.element, History: () => this.#history.element })),
      h("div", { class: "page" }, toolbar, h("div", { class: "resizable" }, editor.container), this.#output),
    );
  }

  refresh() {
    this.#forgetNames();
    this.#tree.refresh(currentSchema());
    fill(this.#schema, icon("schema"), sqlName(currentSchema()));
  }

  /** Adds text below what is there, and selects it, so that it is what runs next. */
  append(text) {
    const editor = this.#editor;
    const present = editor.getValue();
    const last = statementsOf(present).at(-1);
    const unended = last && present.slice(last.offset + last.text.length).trim() === "";
    // On a line of its own if a comment would swallow it.
    const semicolon = /--.*$/.test(present) ? "\n;" : ";";
    editor.navigateFileEnd();
    editor.session.insert(editor.getCursorPosition(), (unended ? semicolon : "") + (present.trim() && "\n\n"));
    const start = editor.getCursorPosition();
    editor.selection.setRange({ start, end: editor.session.insert(start, text) });
    editor.renderer.scrollCursorIntoView();
    editor.focus();
  }

  #insert(text) {
    this.#editor.insert(text);
    this.#editor.focus();
  }

  async #run() {
    if (this.#running) {
      return;
    }
    const editor = this.#editor;
    const selected = editor.getSelectedText();
    const text = selected || editor.getValue();
    const start = selected ? editor.session.doc.positionToIndex(editor.getSelectionRange().start) : 0;
    const statements = statementsOf(text).map((statement) => ({ ...statement, offset: start + statement.offset }));
    if (statements.length === 0) {
      toast("There is no statement to run.");
      return;
    }
    editor.completer?.detach();
    this.#mark?.clear();
    this.#running = new AbortController();
    this.#cancel.hidden = false;
    fill(this.#output, h("p", { class: "loading" }, "Running…"));
    const outcomes = await this.#executeAll(statements, this.#running.signal);
    this.#running = null;
    this.#cancel.hidden = true;
    fill(this.#output, outcomesView(outcomes));
    this.#history.add(text.trim(), Boolean(outcomes.at(-1).error));
    this.refresh();
  }

  async #executeAll(statements, signal) {
    const outcomes = [];
    for (const statement of statements) {
      const began = performance.now();
      try {
        signal.throwIfAborted();
        const result = await executeInSession(statement.text, signal);
        outcomes.push({ statement, result, milliseconds: performance.now() - began });
      } catch (error) {
        const skipped = statements.length - outcomes.length - 1;
        const failed = signal.aborted
          ? { error: new Error("The statement was cancelled.") }
          : { error, place: this.#locate(statement, error) };
        return [...outcomes, { statement, skipped, ...failed }];
      }
    }
    return outcomes;
  }

  #locate(statement, error) {
    if (!error.inSql || !this.#editor.getValue().startsWith(statement.text, statement.offset)) {
      return null;
    }
    this.#mark = markError(this.#editor, statement, error.message);
    return this.#mark;
  }
}

let page;

export function sqlPage() {
  page ??= new SqlPage();
  page.refresh();
  return page.element;
}

/** Opens the editor with a statement ready to run. */
export function openInEditor(statement) {
  page ??= new SqlPage();
  page.append(statement);
  go("sql");
}
