// Completes keywords, functions, and the names in the catalog.
import { childrenOf } from "../catalog/objects.js";
import { nameParts, PART, sqlName } from "./names.js";
import { currentSchema } from "./session.js";
import { execute } from "./statements.js";

const KEYWORDS = `ALTER, AND, AS, BETWEEN, CASE, CATALOG, COPY INTO, CREATE, CROSS JOIN, DELETE FROM, DESC, DESCRIBE,
  DISTINCT, DROP, ELSE, END, EXCEPT, EXISTS, FROM, FULL JOIN, GRANT, GROUP BY, HAVING, HISTORY, INSERT INTO, INTERSECT,
  INTERVAL, JOIN, LATERAL VIEW, LEFT JOIN, LIKE, LIMIT, MERGE INTO, NOT, NULL, ORDER BY, OVER, PARTITION BY, PIVOT,
  QUALIFY, REPLACE, SCHEMA, SELECT, SET, SHOW, TABLE, TEMPORARY, THEN, UNION ALL, UPDATE, USE, USING DELTA, VALUES,
  VERSION AS OF, VIEW, VOLUME, WHEN, WHERE, WITH`.split(/,\s+/);
const QUALIFIER = new RegExp(`((?:${PART}\\.)+)[\\p{L}\\p{N}_]*$`, "u");
// The alias is only looked at, because it may be the JOIN that starts the next match.
const TABLE = new RegExp(
  `\\b(?:from|join|into|update|using|table)\\s+(${PART}(?:\\.${PART}){0,2})(?=(?:\\s+(?:as\\s+)?(${PART}))?)`,
  "giu",
);
const SCORES = { column: 5, table: 4, view: 4, keyword: 3, schema: 2, catalog: 2, function: 1 };

let functions;

function functionNames() {
  functions ??= execute("SHOW FUNCTIONS").then(
    ({ rows }) => rows.flat().filter((name) => /^\w+$/.test(name)),
    () => [],
  );
  return functions;
}

function tablesIn(text) {
  return [...text.matchAll(TABLE)].map(([, name, alias = ""]) => {
    const parts = nameParts(name);
    return {
      path: [...currentSchema().slice(0, 3 - parts.length), ...parts],
      names: [parts.at(-1), ...nameParts(alias)],
    };
  });
}

/** The paths whose children can follow the qualifier. */
function parentsOf(qualifier, text) {
  const [catalog, schema] = currentSchema();
  const tables = tablesIn(text);
  if (qualifier.length === 0) {
    return [[], [catalog], [catalog, schema], ...tables.map((table) => table.path)];
  }
  const named = tables.filter((table) => table.names.includes(qualifier.join("."))).map((table) => table.path);
  return [...named, qualifier, [catalog, ...qualifier]].filter((path) => path.length <= 3);
}

function suggestion(value, kind, detail = kind) {
  return { value, meta: detail, score: SCORES[kind] };
}

function sqlCompleter() {
  const known = new Map();

  function children(path) {
    const key = JSON.stringify(path);
    if (!known.has(key)) {
      // A name that is half typed need not exist.
      known.set(
        key,
        childrenOf(path).catch(() => []),
      );
    }
    return known.get(key);
  }

  async function suggest(text, beforeCursor) {
    const qualifier = nameParts(QUALIFIER.exec(beforeCursor.slice(-500))?.[1] ?? "");
    const objects = (await Promise.all(parentsOf(qualifier, text).map(children))).flat();
    const names = objects
      .filter((object) => object.kind !== "volume")
      .map((object) => suggestion(sqlName([object.name]), object.kind, object.type));
    if (qualifier.length > 0) {
      return names;
    }
    return [
      ...names,
      ...KEYWORDS.map((keyword) => suggestion(keyword, "keyword")),
      ...(await functionNames()).map((name) => suggestion(name, "function")),
    ];
  }

  return {
    triggerCharacters: ["."],
    forget: () => known.clear(),
    async getCompletions(_editor, session, { row, column }, _prefix, answer) {
      const inText = /comment|string|numeric/.test(session.getTokenAt(row, column)?.type);
      answer(null, inText ? [] : await suggest(session.getValue(), session.getLine(row).slice(0, column)));
    },
  };
}

/** Turns completion on. It remembers the catalog's names until the returned function is called. */
export function completeSqlIn(editor) {
  const completer = sqlCompleter();
  editor.setOptions({ enableBasicAutocompletion: [completer], enableLiveAutocompletion: [completer] });
  // After a dot, an open list would be filtered when it should be fetched anew.
  editor.commands.on("exec", ({ args }) => args === "." && editor.completer?.detach());
  const list = window.ace.require("ace/autocomplete").Autocomplete.for(editor);
  // A list that opened by itself must not turn the end of a line into a word that was not asked for.
  list.keyboardHandler.bindKey("Return", () => {
    if (list.autoInsert || list.popup?.getRow() > 0) {
      return list.insertMatch();
    }
    list.detach();
    return false;
  });
  return completer.forget;
}
