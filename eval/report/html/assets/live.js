// Asks the server for what has changed, and puts it in place without disturbing the reader.

const POLL_MILLISECONDS = 1500;
let version = data.version;

async function poll() {
  try {
    const response = await fetch(`?since=${version}`);
    if (!response.ok) return `The run cannot be read. ${(await response.json()).detail}`;
    if (response.status === 200) apply(new DOMParser().parseFromString(await response.text(), "text/html"));
    return "";
  } catch {
    return "The server has stopped, so this page no longer follows the run.";
  }
}

function apply(page) {
  for (const part of page.querySelectorAll("[data-live]")) {
    const own = document.getElementById(part.id);
    if (own.innerHTML === part.innerHTML && own.hidden === part.hidden) continue;
    const chosen = own.selectedOptions?.[0];
    own.replaceChildren(...part.childNodes);
    own.hidden = part.hidden && !chosen?.value;
    if (!chosen) continue;
    // A filter stays as it is, also while no task passes it.
    if (![...own.options].some((option) => option.value === chosen.value)) own.append(chosen);
    own.value = chosen.value;
  }
  const news = JSON.parse(page.querySelector("#data").textContent);
  const byId = new Map([...tasks, ...news.tasks].map((task) => [task.id, task]));
  version = news.version;
  setTasks(news.ids.map((id) => byId.get(id)));
  if (opened && byId.get(opened.id) !== opened) showTask(byId.get(opened.id));
}

async function follow() {
  const trouble = document.hidden ? "" : await poll();
  $("#trouble").textContent = trouble;
  $("#trouble").hidden = !trouble;
  setTimeout(follow, POLL_MILLISECONDS);
}

follow();
