// Writes any value as JSON. An element gives its text, and a set or a list of elements is an array.
(result) => {
  const plain = (key, value) => {
    if (value instanceof Node) return value.innerText ?? value.textContent;
    if (value instanceof Map) return Object.fromEntries(value);
    if (typeof value === "bigint") return String(value);
    return typeof value === "object" && value?.[Symbol.iterator] && !Array.isArray(value) ? [...value] : value;
  };
  try {
    return JSON.stringify(result ?? null, plain) ?? "null";
  } catch (error) {
    if (!/circular/.test(error.message)) throw error;
    const keys = Object.keys(Array.isArray(result) ? Object(result[0]) : result).join(", ");
    throw Error(`The value holds itself, so return only the fields that you need. It has: ${keys}`);
  }
}
