// The bearer token of a lake that enforces access. It lasts as long as the tab.
import { ask, field } from "./dialog.js";
import { h } from "./dom.js";
import { rememberedByTab } from "./storage.js";

let current = rememberedByTab.get("token", null);
let asking = null;

export function token() {
  return current;
}

/** Resolves to whether there is another token than the one refused. Calls that fail together share one dialog. */
export async function replaceToken(refused) {
  if (current === refused) {
    asking ??= askForToken(refused).finally(() => {
      asking = null;
    });
    return asking;
  }
  return true;
}

function askForToken(refused) {
  const content = [
    refused
      ? h("p", { class: "notice bad" }, "The token was refused. It may have expired or been revoked.")
      : h("p", {}, "This lake enforces access. The server printed the admin's token when it started."),
    field("Token", { name: "token", type: "password", required: true, pattern: "\\s*[!-~]+\\s*" }),
  ];
  return ask("Sign in", content, "Sign in", (form) => {
    current = form.get("token").trim();
    rememberedByTab.set("token", current);
  });
}

export function forgetToken() {
  rememberedByTab.set("token", null);
  location.reload();
}
