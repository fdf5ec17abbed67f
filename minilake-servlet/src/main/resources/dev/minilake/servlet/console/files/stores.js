// The workspace and volumes behind one interface. A path is an array that starts with Workspace or Volumes, and an entry
// is {name, kind, size, modified}, where the kind is an icon's name.
import { childrenOf, volumesIn } from "../catalog/objects.js";
import { api, send } from "../common/api.js";

const WORKSPACE = "/api/2.0/workspace";
const FILES = "/api/2.0/fs/files";
const DIRECTORIES = "/api/2.0/fs/directories";
const VOLUME_DEPTH = 4;

const encoded = (path) => `/${path.map(encodeURIComponent).join("/")}`;
const inWorkspace = (path) => `/${path.slice(1).join("/")}`;

function workspaceEntry(object) {
  return {
    name: object.path.split("/").at(-1),
    kind: { FILE: "file", NOTEBOOK: "notebook" }[object.object_type] ?? "folder",
    language: object.language,
    size: object.size,
    modified: object.modified_at,
  };
}

const workspace = {
  isWritable: () => true,
  entry: async (path) => workspaceEntry(await api.get(`${WORKSPACE}/get-status`, { path: inWorkspace(path) })),
  list: async (path) =>
    (await api.list(`${WORKSPACE}/list`, "objects", { path: inWorkspace(path) })).map(workspaceEntry),
  createFolder: (path) => api.post(`${WORKSPACE}/mkdirs`, { path: inWorkspace(path) }),
  remove: (path) => api.post(`${WORKSPACE}/delete`, { path: inWorkspace(path) }),

  async read(path, { language }) {
    const query = { path: inWorkspace(path), format: language ? "SOURCE" : "AUTO", direct_download: true };
    return (await send("GET", `${WORKSPACE}/export`, { query })).blob();
  },

  /** With a language it writes a notebook, and otherwise a file, whatever the content looks like. */
  write(path, content, { overwrite, language }) {
    const body = new FormData();
    const fields = {
      path: inWorkspace(path),
      overwrite,
      ...(language ? { format: "SOURCE", language } : { format: "RAW" }),
    };
    for (const [name, value] of Object.entries(fields)) {
      body.set(name, value);
    }
    body.set("content", content, "content");
    return send("POST", `${WORKSPACE}/import`, { body });
  },

  /** As in Databricks' own upload, a source with a notebook's header and an .ipynb become notebooks. */
  upload: (path, body, overwrite) =>
    send("POST", `/api/2.0/workspace-files/import-file${encoded(path.slice(1))}`, { query: { overwrite }, body }),
};

const volumes = {
  isWritable: (path) => path.length >= VOLUME_DEPTH,
  createFolder: (path) => send("PUT", DIRECTORIES + encoded(path)),
  remove: (path, entry) => send("DELETE", (entry.kind === "folder" ? DIRECTORIES : FILES) + encoded(path)),
  read: async (path) => (await send("GET", FILES + encoded(path))).blob(),
  write: (path, body, { overwrite }) => volumes.upload(path, body, overwrite),
  upload: (path, body, overwrite) => send("PUT", FILES + encoded(path), { query: { overwrite }, body }),

  async entry(path) {
    if (path.length <= VOLUME_DEPTH) {
      return { name: path.at(-1), kind: "folder" };
    }
    const found = (await volumes.list(path.slice(0, -1))).find((entry) => entry.name === path.at(-1));
    if (!found) {
      throw new Error(`/${path.join("/")} does not exist.`);
    }
    return found;
  },

  async list(path) {
    if (path.length < VOLUME_DEPTH - 1) {
      return childrenOf(path.slice(1));
    }
    if (path.length < VOLUME_DEPTH) {
      return (await volumesIn(path.slice(1))).map(({ name }) => ({ name, kind: "volume" }));
    }
    return (await api.list(DIRECTORIES + encoded(path), "contents")).map((file) => ({
      name: file.name,
      kind: file.is_directory ? "folder" : "file",
      size: file.file_size,
      modified: file.last_modified,
    }));
  },
};

export function storeOf(path) {
  if (path.some((name) => name === "." || name === ".." || name.includes("/"))) {
    throw new Error("A name cannot be . or .., or contain a slash.");
  }
  if (path[0] !== "Workspace" && path[0] !== "Volumes") {
    throw new Error("A path must start with /Workspace or /Volumes.");
  }
  return path[0] === "Volumes" ? volumes : workspace;
}

export function isFile(entry) {
  return entry.kind === "file" || entry.kind === "notebook";
}
