// Edits a text file or a notebook's source. Unsaved text is kept while the user looks at other pages.
import { fill, h } from "../common/dom.js";
import { codeEditor } from "../common/editor.js";
import { href } from "../common/links.js";
import { badge, button, empty, toast } from "../common/widgets.js";
import { storeOf } from "./stores.js";

const LARGEST_EDITED = 1 << 20;
const LANGUAGES = { py: "python", python: "python", sql: "sql", json: "json" };

const drafts = new Map();
const keyOf = (path) => `/${path.join("/")}`;

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function discardDraft(path) {
  drafts.delete(keyOf(path));
}

export async function saveDraft(path) {
  const draft = drafts.get(keyOf(path));
  if (draft) {
    await storeOf(path).write(path, new Blob([draft.text]), { overwrite: true, language: draft.language });
    draft.onSaved();
  }
}

async function textOf(blob) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await blob.arrayBuffer());
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

export async function sourceEditor(path, signal, keys = {}) {
  const entry = await storeOf(path).entry(path);
  if (entry.size > LARGEST_EDITED) {
    return empty("Too large to show", "Files of up to 1 MiB are shown here.");
  }
  let saved = await textOf(await storeOf(path).read(path, entry));
  if (saved === null) {
    return empty("Not a text file", "Only UTF-8 text is shown here.");
  }
  const key = keyOf(path);
  const state = h("span", { class: "actions" });
  const save = async () => {
    await saveDraft(path);
    toast(`Saved ${entry.name}`);
  };
  const editor = codeEditor({
    label: key,
    language: LANGUAGES[(entry.language ?? entry.name.split(".").at(-1)).toLowerCase()] ?? "text",
    text: drafts.get(key)?.text ?? saved,
    signal,
    keys: { S: save, ...keys },
  });

  function track(text) {
    if (text === saved) {
      drafts.delete(key);
    } else {
      const onSaved = () => {
        saved = text;
        track(drafts.get(key)?.text ?? text);
      };
      drafts.set(key, { text, language: entry.language, onSaved });
    }
    const revert = button("Revert", () => editor.setValue(saved, -1), { class: "quiet" });
    fill(state, drafts.has(key) && [badge("Unsaved", "warn"), revert]);
  }

  editor.on("change", () => track(editor.getValue()));
  track(drafts.get(key)?.text ?? saved);
  const link = h("a", { href: href("files", ...path) }, h("code", {}, key));
  const toolbar = h("div", { class: "toolbar" }, link, state, button("Save", save, { title: "Ctrl+S" }));
  return [toolbar, editor.container];
}
