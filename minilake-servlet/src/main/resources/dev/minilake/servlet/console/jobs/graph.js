// Draws the tasks of a job or a run. Each is a button that selects it.
import { fill, h, svg } from "../common/dom.js";
import { layOut, NODE } from "./layout.js";
import { durationOf, stateOf } from "./runs.js";
import { kindOf } from "./tasks.js";

function edge({ from, to, outcome }) {
  const start = from.x + NODE.width;
  const middle = (start + to.x) / 2;
  const ending = to.task ? "m-6 -4l6 4l-6 4" : `h${NODE.width}`;
  return [
    svg("path", { d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}${ending}` }),
    outcome && svg("text", { x: to.x - 8, y: to.y - 7 }, outcome),
  ];
}

export function taskGraph(onSelect) {
  const element = h("div", { class: "graph", role: "group", "aria-label": "Tasks" });

  function node({ task, x, y }, selected) {
    const state = task.state && stateOf(task);
    const attributes = {
      type: "button",
      class: `task ${state?.tone ?? ""}`,
      title: task.task_key,
      style: { left: `${x}px`, top: `${y - NODE.height / 2}px`, width: `${NODE.width}px`, height: `${NODE.height}px` },
      "aria-pressed": task.task_key === selected,
      onclick: () => onSelect(task.task_key),
    };
    const detail = state ? [state.text, durationOf(task)].filter(Boolean).join(" · ") : kindOf(task);
    return h("button", attributes, h("strong", {}, task.task_key), h("small", {}, detail));
  }

  function draw(tasks, selected) {
    const { nodes, edges, width, height } = layOut(tasks);
    const focused = [...element.querySelectorAll("button")].indexOf(document.activeElement);
    const buttons = nodes.map((place) => node(place, selected));
    const lines = svg("svg", { width, height, "aria-hidden": true }, edges.map(edge));
    fill(element, h("div", { style: { width: `${width}px`, height: `${height}px` } }, lines, buttons));
    buttons[focused]?.focus();
  }

  return { element, draw };
}
