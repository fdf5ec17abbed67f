// What was run in this browser's editor, newest first.
import { fill, h } from "../common/dom.js";
import { dateTime } from "../common/format.js";
import { remembered } from "../common/storage.js";
import { badge, button, empty } from "../common/widgets.js";

const MOST_ENTRIES = 100;
const LONGEST_TEXT = 20_000;

export function queryHistory(onChoose) {
  const element = h("div", { class: "history" });
  const entries = () => remembered.get("history", []);

  function item({ text, time, failed }) {
    const label = [h("code", {}, text), h("small", {}, dateTime(time), failed && badge("Failed", "bad"))];
    return button(label, () => onChoose(text), { class: "entry" });
  }

  function show(list) {
    remembered.set("history", list);
    const clear = button("Clear history", () => show([]), { class: "quiet" });
    fill(element, list.length > 0 ? [list.map(item), clear] : empty("No history", "What you run is listed here."));
  }

  show(entries());
  return {
    element,
    add(text, failed) {
      if (text.length <= LONGEST_TEXT) {
        const others = entries().filter((entry) => entry.text !== text);
        show([{ text, failed, time: Date.now() }, ...others].slice(0, MOST_ENTRIES));
      }
    },
  };
}
