// Finds the statements in the editor's text: Statement Execution takes one at a time.

// What a semicolon can hide in, except for block comments, which nest. An unclosed quote runs to the end.
const TOKEN =
  /--.*|r'[^']*'?|r"[^"]*"?|'(?:[^'\\]|\\[\s\S])*'?|"(?:[^"\\]|\\[\s\S])*"?|`[^`]*`?|\$\$[\s\S]*?\$\$|\w+|[\s\S]/iy;

function endOfComment(text, start) {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (const mark of text.matchAll(marks)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) {
      return mark.index + 2;
    }
  }
  return -1;
}

/** The statements, each with the offset where it starts. Leading comments and empty statements are left out. */
export function statementsOf(text) {
  const statements = [];
  let start = -1;
  const finish = (end) => {
    if (start >= 0) {
      statements.push({ text: text.slice(start, end).trimEnd(), offset: start });
    }
    start = -1;
  };
  for (let at = 0; at < text.length; ) {
    if (text.startsWith("/*", at)) {
      const end = endOfComment(text, at);
      // An unclosed comment is sent, so that the server reports it.
      start = end < 0 && start < 0 ? at : start;
      at = end < 0 ? text.length : end;
      continue;
    }
    TOKEN.lastIndex = at;
    const [token] = TOKEN.exec(text);
    if (token === ";") {
      finish(at);
    } else if (start < 0 && !/^(\s|--)/.test(token)) {
      start = at;
    }
    at += token.length;
  }
  finish(text.length);
  return statements;
}
