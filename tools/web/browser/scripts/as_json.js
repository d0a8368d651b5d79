// Writes any value as JSON. An element gives its text, and a set or a list of elements is an array.
(result) =>
  JSON.stringify(result ?? null, (key, value) => {
    if (value instanceof Node) return value.innerText ?? value.textContent;
    if (value instanceof Map) return Object.fromEntries(value);
    if (typeof value === "bigint") return String(value);
    return typeof value === "object" && value?.[Symbol.iterator] && !Array.isArray(value) ? [...value] : value;
  }) ?? "null"
