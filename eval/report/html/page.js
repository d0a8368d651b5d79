// The table of tasks, and the panel that shows one. Text is only ever added as text.
"use strict";

const $ = (selector) => document.querySelector(selector);
const { tasks, results, stages, shareable } = JSON.parse($("#data").textContent);
const titles = new Map(results);
const ranks = [...titles.keys()];
const NOT_MISSES = ["right", "answered", "pending"];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

const number = (value) => value.toLocaleString("en-US");
const seconds = (value) => `${value < 10 ? value.toFixed(1) : number(Math.round(value))} s`;
const dollars = (value) => `$${value.toFixed(4)}`;
const tag = (result) => make("span", `tag ${result}`, titles.get(result));
const clipped = (text) => make("span", "clipped", String(text ?? "").slice(0, 300));
const has = (key) => tasks.some((task) => ![undefined, null, "none"].includes(task[key]));
const notes = (task) =>
  [...task.flags, task.failures && `${task.failures} failed tool call${task.failures > 1 ? "s" : ""}`].filter(Boolean);

// A column shows `task[key]` and sorts by it, unless it has a `show` or a `value`.
const columns = [
  { key: "id", title: "Task", show: (id) => make(shareable ? "span" : "button", "id", id) },
  { key: "result", title: "Result", show: tag, value: (task) => ranks.indexOf(task.result) },
  { key: "level", title: "Level" },
  { key: "attachment", title: "File", show: (type) => (type === "none" ? "" : type) },
  { key: "question", title: "Question", show: clipped },
  { key: "answer", title: "Answer", show: clipped },
  { key: "reference", title: "Reference", show: clipped },
  { key: "tokens", title: "Tokens", show: number, numeric: true },
  { key: "cost", title: "Cost", show: dollars, numeric: true },
  { key: "seconds", title: "Time", show: seconds, numeric: true },
].filter((column) => has(column.key));

const rows = new Map(tasks.map((task) => [task, rowOf(task)]));
const texts = new Map(tasks.map((task) => [task, searchedText(task)]));
let shown = tasks;
let order = null;
let opened = null;

function rowOf(task) {
  const cells = columns.map(({ key, show = String, numeric }) => {
    const blank = numeric && task.result === "pending" && !task.tokens;
    const cell = make("td", numeric ? "number" : "", !blank && show(task[key]));
    cell.dataset.column = key;
    if (key === "result") cell.append(...notes(task).map((note) => make("small", "notes", note)));
    return cell;
  });
  const row = make("tr", shareable ? "" : "opens", ...cells);
  if (!shareable) row.onclick = () => openTask(task);
  return row;
}

function searchedText(task) {
  const steps = (task.steps ?? []).flatMap((s) => [s.plan, s.thought, s.code, s.observation, s.error]);
  const own = [task.id, task.question, task.answer, task.reference, task.error, ...notes(task)];
  return [...own, ...steps].join("\n").toLowerCase();
}

function matches(task) {
  const result = $("#result").value;
  return (
    (result === "miss" ? !NOT_MISSES.includes(task.result) : ["", task.result].includes(result)) &&
    ["level", "attachment"].every((key) => ["", task[key]].includes($(`#${key}`).value)) &&
    ["", ...task.effects].includes($("#effect").value) &&
    texts.get(task).includes($("#search").value.trim().toLowerCase())
  );
}

function update() {
  shown = tasks.filter(matches);
  if (order) {
    const { key, value = (task) => task[key] ?? "" } = order.column;
    const alphabet = new Intl.Collator("en", { numeric: true });
    const compare = (a, b) => (typeof a === "number" ? a - b : alphabet.compare(a, b));
    shown.sort((a, b) => order.sign * compare(value(a), value(b)));
  }
  $("#tasks tbody").replaceChildren(...shown.map((task) => rows.get(task)));
  $("#shown").textContent = `${number(shown.length)} of ${number(tasks.length)}`;
}

function headerOf(column) {
  const header = make("th", column.numeric ? "number" : "", make("button", "", column.title));
  header.dataset.column = column.key;
  header.onclick = () => {
    const first = column.numeric ? -1 : 1;
    order = { column, sign: order?.column === column ? -order.sign : first };
    $("[aria-sort]")?.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    update();
  };
  return header;
}

function openTask(task) {
  if (!task) return;
  opened = task;
  history.replaceState(null, "", `#task=${encodeURIComponent(task.id)}`);
  const facts = [
    task.level !== "none" && `level ${task.level}`,
    task.file,
    `${number(task.tokens)} tokens`,
    task.cost !== null && dollars(task.cost),
    seconds(task.seconds),
    task.stopped_by && task.stopped_by !== "final_answer" && `stopped by ${task.stopped_by}`,
    task.tries > 1 && `tried ${task.tries} times`,
    ...notes(task),
  ];
  const content = make(
    "article",
    "",
    make("p", "legend", tag(task.result), make("span", "quiet", facts.filter(Boolean).join(" · "))),
    make("p", "question", task.question),
    block("Error", task.error, "failed"),
    answers(task),
    task.steps.length ? make("h3", "", "Steps") : null,
    ...task.steps.map((step) => stepOf(step, task)),
  );
  $("#task-title").textContent = task.id;
  $("dialog article").replaceWith(content);
  $("#previous").disabled = task === shown[0];
  $("#next").disabled = task === shown.at(-1);
  if (!$("dialog").open) $("dialog").showModal();
  $("dialog").scrollTop = 0;
}

function answers(task) {
  const scored = task.reference !== null;
  const line = (title, text, ...marks) =>
    make("tr", "", make("th", "", title), make("td", "text", text), ...(scored ? marks : []));
  const mark = (right) => make("td", right ? "good" : "bad", right ? "right" : "wrong");
  const votes = (task.votes ?? []).map((vote) => vote ?? "(failed)").join(" | ");
  return make(
    "table",
    "answers",
    task.stages && line("Stage", "", make("th", "", "GAIA"), make("th", "", "Course")),
    votes && line("Votes", votes, make("td"), make("td")),
    ...(task.stages ?? []).map(([text, ...right], i) => line(stages[i], text, ...right.map(mark))),
    scored && line("Reference", String(task.reference), make("td"), make("td")),
  );
}

function stepOf(step, task) {
  const vote = task.votes?.length > 1 ? `Vote ${step.attempt}, step` : "Step";
  const cost = ` ${number(step.tokens)} tokens · ${seconds(step.seconds ?? 0)}`;
  return make(
    "section",
    "step",
    make("h4", "", `${vote} ${step.number}`, make("small", "", cost)),
    block("Plan", step.plan),
    step.thought && make("p", "thought", step.thought),
    block("Code", step.code, "code"),
    block("Observation", step.observation),
    block("Error", step.error, "failed"),
  );
}

function block(title, text, className) {
  return text && make("figure", className, make("figcaption", "", title), make("pre", "", text));
}

const move = (by) => openTask(shown[shown.indexOf(opened) + by]);
$("#previous").onclick = () => move(-1);
$("#next").onclick = () => move(1);
$("#close").onclick = () => $("dialog").close();
$("dialog").onclick = (event) => event.target === $("dialog") && $("dialog").close();
document.onkeydown = ({ key }) => {
  if ($("dialog").open && ["ArrowLeft", "ArrowRight"].includes(key)) move(key === "ArrowLeft" ? -1 : 1);
};
$(".filters").oninput = update;
for (const button of document.querySelectorAll("[data-result], [data-effect]")) {
  button.onclick = () => {
    for (const filter of $(".filters").querySelectorAll("input, select")) {
      filter.value = button.dataset[filter.id] ?? "";
    }
    update();
    $("#task-list").scrollIntoView();
  };
}
$("#tasks thead").append(make("tr", "", ...columns.map(headerOf)));
update();

// The address names the open task, so that a colleague can be pointed at it.
$("dialog").onclose = () => history.replaceState(null, "", location.pathname);
window.onhashchange = () => {
  const id = new URLSearchParams(location.hash.slice(1)).get("task");
  if (!shareable) openTask(tasks.find((task) => task.id === id));
};
window.onhashchange();
