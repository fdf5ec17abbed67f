// The tree of catalogs, schemas, tables and columns, with the keys of the WAI-ARIA tree pattern.
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { failure, iconButton } from "../common/widgets.js";
import { childrenOf } from "./objects.js";

const keyOf = (path) => JSON.stringify(path);
// A volume may have the name of a table.
const idOf = (node) => (node.kind === "volume" ? "volume" : "") + keyOf(node.path);
const isBranch = (node) => node.kind !== "column" && node.kind !== "volume";

export function catalogTree(onChoose) {
  const open = new Set();
  const listings = new Map();
  const tree = h("div", { role: "tree", "aria-label": "Catalog" });
  let current = null;
  let drawings = 0;

  const isOpen = (node) => isBranch(node) && open.has(keyOf(node.path));

  async function rowsBelow(path) {
    if (!listings.has(keyOf(path))) {
      listings.set(keyOf(path), childrenOf(path));
    }
    try {
      const nodes = await listings.get(keyOf(path));
      const rows = await Promise.all(
        nodes.map(async (node) => [row(node), isOpen(node) && (await rowsBelow(node.path))]),
      );
      return nodes.length > 0 ? rows : h("div", { class: "muted nothing", style: indent(path.length + 2) }, "Empty");
    } catch (error) {
      return failure(error, refresh);
    }
  }

  async function draw() {
    const drawing = ++drawings;
    const rows = await rowsBelow([]);
    if (drawing === drawings) {
      const focused = tree.contains(document.activeElement);
      fill(tree, rows);
      const stop = tree.querySelector("[aria-selected=true]") ?? tree.querySelector("[role=treeitem]");
      stop?.setAttribute("tabindex", 0);
      if (focused) {
        stop?.focus();
      }
    }
  }

  function setOpen(node, opened) {
    current = idOf(node);
    if (isBranch(node)) {
      open[opened ? "add" : "delete"](keyOf(node.path));
    }
    draw();
  }

  function choose(node) {
    setOpen(node, node.path.length < 3 || isOpen(node));
    onChoose(node);
  }

  function onKey(event, node) {
    const rows = [...tree.querySelectorAll("[role=treeitem]")];
    const at = rows.indexOf(event.currentTarget);
    const parent = rows.slice(0, at).findLast((other) => Number(other.ariaLevel) < node.path.length);
    const action = {
      ArrowDown: () => rows[at + 1]?.focus(),
      ArrowUp: () => rows[at - 1]?.focus(),
      ArrowRight: () => (isOpen(node) ? rows[at + 1]?.focus() : setOpen(node, true)),
      ArrowLeft: () => (isOpen(node) ? setOpen(node, false) : parent?.focus()),
      Home: () => rows[0].focus(),
      End: () => rows.at(-1).focus(),
      Enter: () => choose(node),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  function row(node) {
    const toggle = (event) => {
      event.stopPropagation();
      setOpen(node, !isOpen(node));
    };
    const attributes = {
      role: "treeitem",
      tabindex: -1,
      title: node.name,
      style: indent(node.path.length),
      "aria-level": node.path.length,
      "aria-selected": idOf(node) === current,
      ...(isBranch(node) && { "aria-expanded": isOpen(node) }),
      onclick: () => choose(node),
      onkeydown: (event) => onKey(event, node),
    };
    const twisty = h("span", { class: "twisty", onclick: toggle }, isBranch(node) && icon("chevron"));
    return h(
      "div",
      attributes,
      twisty,
      icon(node.kind),
      h("span", {}, node.name),
      node.type && h("small", {}, node.type),
    );
  }

  /** Opens the tree down to a path. */
  function reveal(path) {
    for (let depth = 1; depth <= Math.min(path.length, 2); depth++) {
      open.add(keyOf(path.slice(0, depth)));
    }
    current = keyOf(path);
    draw();
  }

  function refresh(path) {
    listings.clear();
    return path ? reveal(path) : draw();
  }

  const reload = iconButton("refresh", "Reload the catalog", () => refresh());
  return { element: h("div", { class: "tree" }, reload, tree), reveal, refresh };
}

function indent(level) {
  return { paddingLeft: `${(level - 1) * 14}px` };
}
