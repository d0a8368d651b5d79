// The page that compares variants: the tasks that changed, and two tries side by side.

// A task has, for each variant, a try from each repeat, and how it changed against the first.
const { variants } = data;
const meanScore = (tries) => tries.reduce((sum, tried) => sum + tried.score, 0) / tries.length;
const marker = (index) => make("b", `marker variant-${index % 6}`, variants[index].letter);

const COLUMNS = [
  ID_COLUMN,
  { key: "question", title: "Question", show: clipped },
  { key: "reference", title: "Reference", show: clipped },
  ...variants.map(({ name }, index) => ({
    key: `variant-${index}`,
    title: name,
    show: outcomeOf,
    value: (task) => meanScore(task.sides[index].tries),
  })),
];

const triesOf = (task) => task.sides.flatMap((side) => side.tries);
const scoreInWords = (score) => ({ 0: "wrong", 1: "right" })[score] ?? `score ${score.toFixed(2)}`;

function outcomeOf({ tries, change }) {
  const marks = tries.map(({ score }) => make("span", score === 1 ? "good" : "bad", score === 1 ? "✓" : "✗"));
  const right = tries.filter(({ score }) => score === 1).length;
  const [first] = tries;
  const alone = first.result !== "error" && "answer" in first ? first.answer : titles.get(first.result);
  const text = tries.length > 1 ? `${right} of ${tries.length}` : alone;
  return make("span", `outcome ${change ?? ""}`, make("span", "", ...marks), clipped(text), change && make("small", "", change));
}

function passesFilters(task) {
  const [variant, change] = [$("#variant").value, $("#change").value];
  const sides = variant ? [task.sides[variant]] : task.sides;
  return sides.some((side) => side.change && ["", side.change].includes(change));
}

// The two tries that are shown, each as [variant, repeat].
let chosen = [];

// Of several repeats, choose the two that show the change best.
function chooseTries(task) {
  const wanted = Number($("#variant").value);
  const fits = (side) => side.change && ["", side.change].includes($("#change").value);
  const found = [wanted, task.sides.findIndex(fits), task.sides.findIndex((side) => side.change)];
  const variant = found.find((index) => task.sides[index]?.change);
  const repeat = (index, pick) => {
    const scores = task.sides[index].tries.map((tried) => tried.score);
    return [index, scores.indexOf(pick(...scores))];
  };
  const isGained = task.sides[variant].change === "gained";
  return [repeat(0, isGained ? Math.min : Math.max), repeat(variant, isGained ? Math.max : Math.min)];
}

function chooserOf(task, place, onChange) {
  const select = make("select");
  select.ariaLabel = place ? "Second try" : "First try";
  task.sides.forEach(({ tries }, index) =>
    tries.forEach(({ score }, repeat) => {
      const name = variants[index].name + (tries.length > 1 ? `, run ${repeat + 1}` : "");
      const value = String([index, repeat]);
      select.append(new Option(`${name}: ${scoreInWords(score)}`, value, false, value === String(chosen[place])));
    }),
  );
  select.onchange = () => {
    chosen[place] = select.value.split(",").map(Number);
    onChange();
    document.querySelectorAll(".chooser select")[place].focus();
  };
  return make("label", "chooser", marker(chosen[place][0]), select);
}

function fillPanel(task, logOf, isNew) {
  if (isNew) chosen = chooseTries(task);
  const tries = chosen.map(([index, repeat]) => task.sides[index].tries[repeat]);
  const sections = tries.map((tried) => sectionsOf(tried, logOf(tried)));
  const pair = (build, className = "") =>
    make("div", `pair ${className}`, ...[0, 1].map((place) => make("div", `variant-${chosen[place][0] % 6}`, ...build(place))));
  const stepsAt = (row) =>
    pair((place) => {
      const { step, calls } = sections[place][row] ?? {};
      if (!calls) return [];
      const section = sectionOf(step, calls, tries[place], logOf(tries[place]));
      section.firstChild.prepend(marker(chosen[place][0]));
      return [section];
    });
  const rows = Array.from({ length: Math.max(...sections.map((list) => list.length)) }, (_, row) => row);
  const actions = (section) => JSON.stringify(["code", "observation", "error"].map((key) => section?.step?.[key]));
  const parting = rows.find((row) => actions(sections[0][row]) !== actions(sections[1][row]));
  $("dialog article").replaceChildren(
    make("p", "question", task.question),
    pair((place) => [chooserOf(task, place, () => showTask(task)), ...headOf(tries[place])], "heads"),
    rows.length && parting === undefined ? make("p", "parting", "Both ran the same code, with the same output") : "",
    ...rows.flatMap((row) => [row === parting ? make("p", "parting", "The code or its output first differs here") : "", stepsAt(row)]),
  );
}

setTasks(
  data.tasks.map((task) => {
    const [{ question, reference }] = task.sides[0].tries;
    const cells = Object.fromEntries(task.sides.map((side, index) => [`variant-${index}`, side]));
    return { ...task, ...cells, question, reference };
  }),
);
followAddress();
