// Runs SQL through Statement Execution.
import { api } from "../common/api.js";
import { sleep } from "../common/poll.js";

const STATEMENTS = "/api/2.0/sql/statements";
const LIMITS = { row_limit: 100_000, byte_limit: 16 << 20 };

export async function warehouseId() {
  const { warehouses = [] } = await api.get("/api/2.0/sql/warehouses");
  if (warehouses.length === 0) {
    throw new Error("There is no SQL warehouse that you may use. Create one, or ask for CAN_USE on one.");
  }
  return warehouses[0].id;
}

async function finished(first, signal) {
  const path = `${STATEMENTS}/${first.statement_id}`;
  let reply = first;
  for (let pause = 5; ["PENDING", "RUNNING"].includes(reply.status.state); pause = Math.min(pause * 1.5, 250)) {
    await (signal?.aborted ? api.post(`${path}/cancel`) : sleep(pause));
    reply = await api.get(path);
  }
  return reply;
}

/** Resolves to `{columns, rows, truncated}`. The statement is cancelled when the signal aborts. */
export async function execute(statement, { session, signal } = {}) {
  const target = session ?? { warehouse_id: await warehouseId() };
  const started = await api.post(STATEMENTS, { statement, wait_timeout: "0s", ...LIMITS, ...target });
  const { statement_id: id, status, manifest, result } = await finished(started, signal);
  if (status.state !== "SUCCEEDED") {
    throw Object.assign(new Error(status.error?.message ?? "The statement was cancelled."), { inSql: true });
  }
  let rows = result.data_array ?? [];
  for (let chunk = result; chunk.next_chunk_index; ) {
    chunk = await api.get(`${STATEMENTS}/${id}/result/chunks/${chunk.next_chunk_index}`);
    rows = rows.concat(chunk.data_array);
  }
  return { columns: manifest.schema.columns ?? [], rows, truncated: manifest.truncated };
}
