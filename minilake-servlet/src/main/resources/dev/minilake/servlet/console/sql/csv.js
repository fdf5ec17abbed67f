// As in the CSV of Statement Execution, NULL is `null` and the string "null" is quoted.

function field(value) {
  if (value === null) {
    return "null";
  }
  return /[",\r\n]|^null$|^$/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
}

export function toCsv({ columns, rows }) {
  const lines = [columns.map((column) => column.name), ...rows].map((row) => `${row.map(field).join(",")}\n`);
  return new Blob(lines, { type: "text/csv" });
}
