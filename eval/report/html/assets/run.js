// The page of one run: its columns, its filters and its panel.

const ranks = [...titles.keys()];
const COLUMNS = [
  ID_COLUMN,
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

// The panel's parts by their content. A live update keeps those that have not changed.
let parts = new Map();

const triesOf = (task) => [task];

function passesFilters(task) {
  const result = $("#result").value;
  return (
    (SELECTIONS[result]?.(task) ?? task.result === result) &&
    ["level", "attachment"].every((key) => ["", task[key]].includes($(`#${key}`).value)) &&
    ["", ...task.effects].includes($("#effect").value)
  );
}

function fillPanel(task, logOf, isNew) {
  const before = isNew ? new Map() : parts;
  parts = new Map();
  const part = (content, build) => {
    const key = `${parts.size} ${JSON.stringify(content)}`;
    parts.set(key, before.get(key) ?? build());
  };
  const { steps, ...outline } = task;
  const heading = steps.length || task.call_count ? make("h3", "", "Steps") : null;
  part(outline, () => make("div", "", ...headOf(task, task.question), heading));
  for (const { step, calls } of sectionsOf(task, logOf(task))) {
    part([step, calls.map((call) => call.number)], () => sectionOf(step, calls, task, logOf(task)));
  }
  setChildren($("dialog article"), [...parts.values()]);
}

setTasks(data.tasks);
followAddress();
