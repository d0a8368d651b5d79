// One try at a task: its answer at each stage, and its steps.

function headOf(task, question) {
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
    question && make("p", "question", question),
    block("Error", task.error, "failed"),
    answers(task),
    ...task.verdicts.map(({ text, reason }) => block(text, reason, "reasoning") ?? make("p", "quiet", text)),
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
