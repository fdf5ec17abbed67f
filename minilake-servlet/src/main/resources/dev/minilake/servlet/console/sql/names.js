/** A dotted name for SQL, with backticks around the parts that need them. */
export function sqlName(parts) {
  return parts.map((part) => (/^[a-z_]\w*$/i.test(part) ? part : `\`${part.replaceAll("`", "``")}\``)).join(".");
}

export function sqlString(text) {
  return `'${text.replace(/[\\']/g, "\\$&")}'`;
}

/** The pattern of one part of a name. */
export const PART = "(?:[\\p{L}\\p{N}_]+|`(?:[^`]|``)+`)";

export function nameParts(name) {
  const parts = name.match(new RegExp(PART, "gu")) ?? [];
  return parts.map((part) => part.replace(/^`|`$/g, "").replaceAll("``", "`").toLowerCase());
}
