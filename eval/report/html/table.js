// The table of tasks, its filters and its order.

const ranks = [...titles.keys()];
const alphabet = new Intl.Collator("en", { numeric: true });
const clipped = (text) => make("span", "clipped", String(text ?? "").slice(0, 300));

// A column shows `task[key]` and sorts by it, unless it has a `show` or a `value`.
const COLUMNS = [
  { key: "id", title: "Task", show: (id) => make(shareable ? "span" : "button", "id", id) },
  { key: "result", title: "Result", show: tag, value: (task) => ranks.indexOf(task.result) },
  { key: "level", title: "Level", show: (level) => (level === "none" ? "" : level) },
  { key: "attachment", title: "File", show: (type) => (type === "none" ? "" : type) },
  { key: "question", title: "Question", show: clipped },
  { key: "answer", title: "Answer", show: clipped },
  { key: "reference", title: "Reference", show: clipped },
  { key: "tokens", title: "Tokens", show: number, numeric: true },
  { key: "cost", title: "Cost", show: dollars, numeric: true },
  { key: "seconds", title: "Time", show: seconds, numeric: true },
];
// The choices in the list of results that are not themselves a result.
const SELECTIONS = {
  "": () => true,
  miss: (task) => !["right", "answered", "started", "pending"].includes(task.result),
  course_miss: (task) => task.course_miss,
  course_only: (task) => task.course_miss && task.result === "right",
  findings: (task) => task.findings.length > 0,
};

const rows = new WeakMap();
const texts = new WeakMap();
let tasks = [];
let shown = [];
let columns = [];
let order = null;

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

function searchedText(task) {
  if (!texts.has(task)) {
    const steps = (task.steps ?? []).flatMap((s) => [s.plan, s.thought, s.code, s.observation, s.error]);
    const own = [task.id, task.question, task.answer, task.reference, task.error, ...notes(task)];
    texts.set(task, [...own, ...steps].join("\n").toLowerCase());
  }
  return texts.get(task);
}

function matches(task) {
  const result = $("#result").value;
  const words = $("#search").value.trim().toLowerCase();
  return (
    (SELECTIONS[result]?.(task) ?? task.result === result) &&
    ["level", "attachment"].every((key) => ["", task[key]].includes($(`#${key}`).value)) &&
    ["", ...task.effects].includes($("#effect").value) &&
    (!words || searchedText(task).includes(words))
  );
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
  const button = target.closest("[data-result], [data-effect]");
  if (!button) return;
  for (const filter of $(".filters").querySelectorAll("input, select")) {
    filter.value = button.dataset[filter.id] ?? "";
  }
  update();
  $("#task-list").scrollIntoView();
});
setTasks(data.tasks);
