// Shows the page that the address names. A page is a function of the address's segments and of a signal, which aborts
// when the user leaves.
import { catalogPage } from "./catalog/page.js";
import { api } from "./common/api.js";
import { h } from "./common/dom.js";
import { icon } from "./common/icons.js";
import { currentSegments, href } from "./common/links.js";
import { themeButton } from "./common/theme.js";
import { forgetToken, token } from "./common/token.js";
import { button, empty, failure, toast } from "./common/widgets.js";
import { filesPage } from "./files/page.js";
import { jobPage } from "./jobs/job.js";
import { jobsPage } from "./jobs/list.js";
import { runPage } from "./jobs/run.js";
import { journalPage } from "./journal/page.js";
import { sqlPage } from "./sql/page.js";

const SECTIONS = [
  { name: "sql", title: "SQL", page: sqlPage },
  { name: "catalog", title: "Catalog", page: catalogPage },
  { name: "jobs", title: "Jobs", page: jobsPage },
  { name: "files", title: "Files", page: filesPage },
  { name: "journal", title: "Journal", page: journalPage },
];

const main = document.querySelector("main");
const links = SECTIONS.map(({ name, title }, i) =>
  h("a", { href: href(name), title: `Alt+${i + 1}` }, icon(name), title),
);
let visit = new AbortController();

function route([name = "sql", ...rest]) {
  // Jobs and runs have the addresses that Databricks gives them: #job/1 and #job/1/run/2.
  if (name === "job") {
    const section = SECTIONS.find((candidate) => candidate.name === "jobs");
    return rest[1] === "run" ? [section, runPage, rest.slice(2)] : [section, jobPage, rest];
  }
  const section = SECTIONS.find((candidate) => candidate.name === name);
  return [section, section?.page ?? (() => empty("There is no such page", "Choose a section above.")), rest];
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [section, page, segments] = route(currentSegments());
  document.title = section ? `${section.title} · MiniLake` : "MiniLake";
  links.forEach((link, i) => {
    link.ariaCurrent = SECTIONS[i] === section ? "page" : null;
  });
  let content;
  try {
    content = await page(segments, signal);
  } catch (error) {
    content = h("div", { class: "page" }, failure(error, show));
  }
  if (!signal.aborted && content !== main.firstChild) {
    main.replaceChildren(content);
    content.querySelector(".ace_editor.autofocus textarea")?.focus();
  }
}

async function showAccount() {
  const account = document.querySelector(".account");
  account.append(themeButton());
  // A server that leaves out the identity service still has a console.
  const me = await api.get("/api/2.0/preview/scim/v2/Me").catch(() => ({}));
  account.prepend(h("span", { class: "muted" }, me.userName), token() ? button("Sign out", forgetToken) : "");
}

document.querySelector("nav").append(...links);
addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => toast(event.reason.message, "bad"));
addEventListener(
  "keydown",
  (event) => {
    const link = links[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1];
    // Where Alt and a digit type a character, such as # or [ on a Mac, they are left to do so.
    if (link && event.altKey && !event.ctrlKey && /^\d$/.test(event.key)) {
      event.preventDefault();
      link.focus();
      link.click();
    }
  },
  { capture: true },
);
show();
showAccount();
