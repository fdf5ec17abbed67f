// The small parts that every page is made of.
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** While its action is under way, the button ignores clicks. A failure becomes a toast. */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", async () => {
    if (!element.ariaBusy) {
      element.ariaBusy = "true";
      try {
        await action();
      } catch (error) {
        toast(error.message, "bad");
      }
      element.ariaBusy = null;
    }
  });
  return element;
}

export function iconButton(name, label, action) {
  return button(icon(name), action, { class: "quiet", title: label, "aria-label": label });
}

/** The tone is good, bad, warn, busy or none. */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

export function toast(text, tone = "") {
  const element = h("div", { class: `toast ${tone}` }, text);
  document.querySelector(".toasts").append(element);
  setTimeout(() => element.remove(), tone === "bad" ? 8000 : 2500);
}

export function empty(title, hint, ...actions) {
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, hint), actions);
}

export function failure(error, retry) {
  return h(
    "div",
    { class: "notice bad", role: "alert" },
    error.code && h("strong", {}, error.code),
    h("span", {}, error.message),
    retry && button("Try again", retry),
  );
}

/** An element that shows what `load` resolves to, or why it failed. */
export function loaded(load) {
  const element = h("div", { class: "stack" });
  const attempt = async () => {
    fill(element, h("p", { class: "loading" }, "Loading…"));
    try {
      fill(element, await load());
    } catch (error) {
      fill(element, failure(error, attempt));
    }
  };
  attempt();
  return element;
}

/** A page's title after links to its parents, which are pairs of a text and an address. */
export function heading(parents, title, ...actions) {
  const trail = parents.map(([text, href]) => [h("a", { href }, text), h("span", { class: "muted" }, "/")]);
  return h("div", { class: "heading" }, trail, h("h1", {}, title), h("div", { class: "actions" }, actions));
}

/** Labelled values; those that are missing are left out. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    known.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

export function tableRow(cells, attributes = {}) {
  return h("tr", attributes, ...cells.map((cell) => h("td", {}, cell)));
}

/** Each row is an array of cells, or an element. */
export function table(headers, rows) {
  const head = h("thead", {}, h("tr", {}, ...headers.map((header) => h("th", { scope: "col" }, header))));
  const body = h("tbody", {}, ...rows.map((row) => (Array.isArray(row) ? tableRow(row) : row)));
  return h("div", { class: "table" }, h("table", {}, head, body));
}
