// The panel that shows one row of the table. The page's own script has `fillPanel`.

let opened = null;

// Shows the task at once, and again when the model calls of its tries have been loaded.
async function showTask(task) {
  const isNew = opened?.id !== task.id;
  opened = task;
  $("#task-title").textContent = task.id;
  $("#previous").disabled = !shown[shown.indexOf(task) - 1];
  $("#next").disabled = !shown[shown.indexOf(task) + 1];
  if (isNew) {
    fillPanel(task, () => NO_CALLS, isNew);
    if (!$("dialog").open) $("dialog").showModal();
    $("dialog").scrollTop = 0;
  }
  const logs = new Map(await Promise.all(triesOf(task).map(async (tried) => [tried, await loadCalls(tried)])));
  if (opened !== task) return;
  logs.forEach(markNewPictures);
  fillPanel(task, (tried) => logs.get(tried), false);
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
  const task = !shareable && tasks.find((listed) => listed.id === id);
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
document.onkeydown = ({ key, altKey, metaKey, target }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && $("dialog").open && !altKey && !metaKey && !target.matches("select")) move(by);
};
window.onpopstate = followAddress;
