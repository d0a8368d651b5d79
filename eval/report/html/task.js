// The panel that shows one task.

let opened = null;
// The panel's parts by their content. A live update keeps those that have not changed.
let parts = new Map();

async function showTask(task) {
  const isNew = opened?.id !== task.id;
  opened = task;
  if (isNew) {
    parts = new Map();
    fillPanel(task, NO_CALLS);
    if (!$("dialog").open) $("dialog").showModal();
    $("dialog").scrollTop = 0;
  }
  const log = await loadCalls(task);
  if (opened !== task) return;
  markNewPictures(log);
  fillPanel(task, log);
}

function fillPanel(task, log) {
  const before = parts;
  parts = new Map();
  const part = (content, build) => {
    const key = `${parts.size} ${JSON.stringify(content)}`;
    parts.set(key, before.get(key) ?? build());
  };
  const { steps, ...outline } = task;
  part(outline, () => make("div", "", ...headOf(task)));
  for (const { step, calls } of sectionsOf(task, log)) {
    part([step, calls.map((call) => call.number)], () => sectionOf(step, calls, task, log));
  }
  setChildren($("dialog article"), [...parts.values()]);
  $("#task-title").textContent = task.id;
  $("#previous").disabled = !shown[shown.indexOf(task) - 1];
  $("#next").disabled = !shown[shown.indexOf(task) + 1];
}

function headOf(task) {
  const facts = joined([
    task.level !== "none" && `level ${task.level}`,
    task.file,
    `${number(task.tokens)} tokens`,
    dollars(task.cost),
    seconds(task.seconds),
    task.ending,
    task.tries > 1 && `tried ${task.tries} times`,
    ...notes(task),
  ]);
  return [
    make("p", "legend", tag(task.result), make("span", "quiet", facts)),
    ...task.findings.map((finding) => make("p", "notice", `${finding}.`)),
    make("p", "question", task.question),
    block("Error", task.error, "failed"),
    answers(task),
    ...task.verdicts.map(({ text, reason }) => block(text, reason, "reasoning") ?? make("p", "quiet", text)),
    task.steps.length || task.call_count ? make("h3", "", "Steps") : null,
  ];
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

// Each step with its calls. A call of no step, such as the format pass, follows the one before it.
function sectionsOf(task, log) {
  const sections = task.steps.map((step) => ({ step, calls: [] }));
  let place = -1;
  for (const call of log.calls) {
    const isItsStep = ({ step }) =>
      step && (call.purpose === "vote" ? step.attempt === 0 : step.number === call.step && step.attempt === (call.attempt ?? 1));
    const found = sections.findIndex(isItsStep);
    if (found >= 0) sections[(place = found)].calls.push(call);
    else sections.splice((place = place < 0 ? sections.length : place + 1), 0, { step: null, calls: [call] });
  }
  return sections;
}

function sectionOf(step, calls, task, log) {
  const name = (attempt, title) => {
    if (attempt === 0) return `Checking the disagreement: ${title}`;
    return task.votes?.length > 1 && attempt ? `Attempt ${attempt}: ${title}` : title;
  };
  if (!step) {
    const [call] = calls;
    const title = call.purpose === "step" ? `Step ${call.step}, not finished` : call.title;
    return make("section", "step", make("h4", "", name(call.attempt, title)), ...callOf(call, log, false));
  }
  const main = calls.findLast((call) => ["step", "vote", "other"].includes(call.purpose));
  const aside = (call) =>
    make("div", "aside", make("h5", "", call.purpose === "step" ? "A reply that was not used" : call.title), ...callOf(call, log, false));
  const title = main?.purpose === "vote" ? main.title : name(step.attempt, `Step ${step.number}`);
  return make(
    "section",
    "step",
    make("h4", "", title, make("small", "", ` ${number(step.tokens)} tokens · ${seconds(step.seconds ?? 0)}`)),
    ...calls.filter((call) => main && call.number < main.number).map(aside),
    !calls.some((call) => call.purpose === "plan") && block("Plan", step.plan),
    ...(main ? callOf(main, log, true) : []),
    step.thought && make("p", "thought", step.thought),
    block("Code", step.code, "code"),
    ...calls.filter((call) => !main || call.number > main.number).map(aside),
    block("Observation", step.observation),
    block("Error", step.error, "failed"),
  );
}

// The address names the open task. Opening one adds a single entry to the history, so that Back
// returns to the list, however many tasks were read in between.
function goTo(task) {
  if (!task) return;
  const address = `#task=${encodeURIComponent(task.id)}`;
  if (history.state?.isTask) history.replaceState(history.state, "", address);
  else history.pushState({ isTask: true }, "", address);
  showTask(task);
}

function followAddress() {
  const id = new URLSearchParams(location.hash.slice(1)).get("task");
  const task = !shareable && tasks.find((each) => each.id === id);
  if (!task) {
    opened = null;
    return $("dialog").close();
  }
  if (!history.state?.isTask) history.replaceState(null, "", location.pathname);
  goTo(task);
}

const move = (by) => goTo(shown[shown.indexOf(opened) + by]);
$("#previous").onclick = () => move(-1);
$("#next").onclick = () => move(1);
$("#close").onclick = () => $("dialog").close();
$("dialog").onclick = ({ target }) => {
  if (target === $("dialog")) $("dialog").close();
};
$("dialog").onclose = () => {
  if ($("dialog").open) return; // This event comes late, and another task has been opened since.
  opened = null;
  if (history.state?.isTask) history.back();
};
document.onkeydown = ({ key, altKey, metaKey }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && $("dialog").open && !altKey && !metaKey) move(by);
};
window.onpopstate = followAddress;
followAddress();
