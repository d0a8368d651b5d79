// The table of tasks, its search and its order.
//
// The page's own script has `COLUMNS`, `passesFilters(task)` and `triesOf(task)`. A column shows
// `task[key]` and sorts by it, unless it has a `show` or a `value`.

const alphabet = new Intl.Collator("en", { numeric: true });
const lowered = (parts) => parts.join("\n").toLowerCase();
const clipped = (text) => make("span", "clipped", String(text ?? "").slice(0, 300));
const ID_COLUMN = { key: "id", title: "Task", show: (id) => make(shareable ? "span" : "button", "id", id) };

const rows = new WeakMap();
const texts = new WeakMap();
let tasks = [];
let shown = [];
let columns = [];
let order = null;
let reading = Promise.resolve();
let unread = 0;

function setTasks(all) {
  tasks = all;
  const has = ({ key }) => tasks.some((task) => ![undefined, null, "none"].includes(task[key]));
  const wanted = COLUMNS.filter(has);
  const isSame = wanted.length === columns.length && wanted.every((column, i) => column === columns[i]);
  if (!isSame) {
    columns = wanted;
    $("#tasks thead").replaceChildren(make("tr", "", ...columns.map(headerOf)));
  }
  for (const task of tasks) if (!isSame || !rows.has(task)) rows.set(task, rowOf(task));
  update();
}

function rowOf(task) {
  const cells = columns.map(({ key, title, show, numeric }) => {
    const blank = numeric && task.result === "pending" && !task.tokens;
    const cell = make("td", numeric ? "number" : "", !blank && show(task[key]));
    cell.dataset.column = key;
    if (cell.textContent) cell.dataset.title = title;
    if (key === "result") cell.append(...notes(task).map((note) => make("small", "notes", note)));
    return cell;
  });
  const row = make("tr", shareable ? "" : "opens", ...cells);
  if (!shareable) row.onclick = () => goTo(task);
  return row;
}

// Whatever the panel shows of a task. Its model calls are compressed, so their text is added later.
function searchedText(task) {
  if (!texts.has(task)) {
    texts.set(task, lowered([task.id, ...triesOf(task).flatMap(textOfTry)]));
    unread += 1;
    reading = reading.then(() => addTextOfCalls(task));
  }
  return texts.get(task);
}

function textOfTry(tried) {
  return [
    [tried.question, tried.file, tried.answer, tried.reference, tried.error, tried.votes, notes(tried)],
    (tried.stages ?? []).map(([text]) => text),
    (tried.verdicts ?? []).map((verdict) => verdict.reason),
    (tried.steps ?? []).map((step) => [step.plan, step.thought, step.code, step.observation, step.error]),
  ].flat(2);
}

async function addTextOfCalls(task) {
  for (const { calls, messages } of await Promise.all(triesOf(task).map(loadCalls))) {
    // Every task has the system prompt, so its words would select them all.
    const seen = Object.values(messages).filter((message) => message.role !== "system");
    const said = calls.flatMap((call) => [call.reasoning, replyOf(call)]);
    texts.set(task, lowered([texts.get(task), ...said, ...seen.map((message) => message.text)]));
  }
  unread -= 1;
  if (!unread) update();
}

function matches(task) {
  const words = $("#search").value.trim().toLowerCase();
  return passesFilters(task) && (!words || searchedText(task).includes(words));
}

// Text such as "-3", "0.25", "5,000" or "$5" sorts by its number. A blank is null.
function sortKey(task, { key, value }) {
  const text = String(value ? value(task) : (task[key] ?? "")).trim();
  if (!text || (text === "none" && ["level", "attachment"].includes(key))) return null;
  const digits = text.replace("\u2212", "-").replace(/[$€£¥]|%$|,(?=\d{3}\b)/g, "");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits) ? Number(digits) : text;
}

// Numbers come before text, and blanks are last in both directions.
function compare(a, b, sign) {
  if (a === null || b === null) return (a === null) - (b === null);
  if (typeof a !== typeof b) return typeof a === "number" ? -sign : sign;
  return sign * (typeof a === "number" ? a - b : alphabet.compare(a, b));
}

function update() {
  shown = tasks.filter(matches);
  if (order) {
    const keys = new Map(shown.map((task) => [task, sortKey(task, order.column)]));
    shown.sort((a, b) => compare(keys.get(a), keys.get(b), order.sign));
    $("[aria-sort]")?.removeAttribute("aria-sort");
    const header = $(`th[data-column="${order.column.key}"]`);
    header?.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
  }
  setChildren($("#tasks tbody"), shown.map((task) => rows.get(task)));
  $("#shown").textContent = `${number(shown.length)} of ${number(tasks.length)}`;
  $("#tasks").setAttribute("aria-busy", unread > 0);
}

function headerOf(column) {
  const header = make("th", column.numeric ? "number" : "", make("button", "", column.title));
  header.dataset.column = column.key;
  header.onclick = () => {
    const first = column.numeric ? -1 : 1;
    order = { column, sign: order?.column === column ? -order.sign : first };
    update();
  };
  return header;
}

$(".filters").oninput = update;
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-result], [data-effect], [data-change]");
  if (!button) return;
  for (const filter of $(".filters").querySelectorAll("input, select")) {
    filter.value = button.dataset[filter.id] ?? "";
  }
  $(".filters").dispatchEvent(new Event("input"));
  $("#task-list").scrollIntoView();
});
