// Calls the REST API, which is served beside the console wherever that is mounted.
import { replaceToken, token } from "./token.js";

const ROOT = new URL("../..", import.meta.url).href.slice(0, -1);

class ApiError extends Error {
  constructor(status, body) {
    super(body.message ?? `The server answered with status ${status}.`);
    this.status = status;
    this.code = body.error_code;
  }
}

/** Resolves to the response if it is a success. */
export async function send(method, path, { query = {}, body, keepalive } = {}) {
  const parameters = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)).toString();
  for (;;) {
    const sent = token();
    // The first header keeps the console's own calls out of the journal.
    const headers = { "X-MiniLake-Console": "1", ...(sent && { Authorization: `Bearer ${sent}` }) };
    const url = ROOT + path + (parameters && `?${parameters}`);
    const response = await fetch(url, { method, headers, body, keepalive, cache: "no-store" }).catch((cause) => {
      throw new Error("MiniLake does not answer. Is the server still running?", { cause });
    });
    if (response.ok) {
      return response;
    }
    if (response.status !== 401 || !(await replaceToken(sent))) {
      throw new ApiError(response.status, await response.json().catch(() => ({})));
    }
  }
}

export const api = {
  get: async (path, query) => (await send("GET", path, { query })).json(),
  post: async (path, body = {}) => (await send("POST", path, { body: JSON.stringify(body) })).json(),

  /** The items under `key` of every page. */
  async list(path, key, query = {}) {
    let items = [];
    let page = {};
    do {
      page = await api.get(path, { ...query, page_token: page.next_page_token });
      items = items.concat(page[key] ?? []);
    } while (page.next_page_token);
    return items;
  },
};
