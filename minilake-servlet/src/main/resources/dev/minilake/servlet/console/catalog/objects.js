// Reads Unity Catalog. A path is a catalog, a schema and a table, as far as it goes.
import { api } from "../common/api.js";

const UNITY = "/api/2.1/unity-catalog";
const COLLECTIONS = ["catalogs", "schemas", "tables"];

export function objectAt(path) {
  return api.get(`${UNITY}/${COLLECTIONS[path.length - 1]}/${encodeURIComponent(path.join("."))}`);
}

function list(collection, [catalog, schema]) {
  return api.list(`${UNITY}/${collection}`, collection, {
    catalog_name: catalog,
    schema_name: schema,
    omit_columns: true,
  });
}

export function volumesIn(path) {
  return list("volumes", path);
}

export function kindOf(table) {
  return table.table_type?.endsWith("VIEW") ? "view" : "table";
}

/** What lies directly below a path, each with its `kind`, `name` and `path`; a column also has a `type`. */
export async function childrenOf(path) {
  const child = (kind, { name, comment, type_text: type }) => ({ kind, name, comment, type, path: [...path, name] });
  if (path.length < 2) {
    const kind = path.length === 0 ? "catalog" : "schema";
    return (await list(COLLECTIONS[path.length], path)).map((object) => child(kind, object));
  }
  if (path.length === 2) {
    const [tables, volumes] = await Promise.all([list("tables", path), volumesIn(path)]);
    return [...tables.map((table) => child(kindOf(table), table)), ...volumes.map((volume) => child("volume", volume))];
  }
  const { columns = [] } = await objectAt(path);
  return columns.map((column) => child("column", column));
}
