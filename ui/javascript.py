"""JavaScript snippets that Gradio's event listeners run in the browser."""

from typing import Any

QUIET: dict[str, Any] = {
    "show_progress": "hidden",
    "api_visibility": "private",
    "concurrency_limit": None,
}
"""The options of every listener that calls the server."""

# A click on a row sends `select`, and a tick sends `input`. The server clears the ticks by
# changing `data-round`.
TABLE = """
element.addEventListener("click", (event) => {
    const row = event.target.closest("[data-row]");
    if (row && !event.target.closest("label")) {
        element.dataset.clicked = row.dataset.row;
        trigger("select");
    }
});
element.addEventListener("change", () => trigger("input"));
new MutationObserver(() => {
    for (const box of element.querySelectorAll(":checked")) box.checked = false;
}).observe(element, {subtree: true, attributeFilter: ["data-round"]});
"""

IGNORE_SECOND_CLICKS = """() => addEventListener("click", (event) => {
    const isAction = event.target.closest("button.primary, .toolbar > button");
    if (isAction && event.detail > 1) event.stopPropagation();
}, {capture: true})"""

DOWNLOAD = """(file) => {
    if (file) {
        const link = document.createElement("a");
        Object.assign(link, {href: file.url, download: file.orig_name}).click();
    }
    return [null];
}"""


def clicked_row(table: str) -> str:
    return f'document.querySelector("#{table} [data-clicked]").dataset.clicked'


def ticked_rows(table: str) -> str:
    return f'[...document.querySelectorAll("#{table} :checked")].map((box) => box.value)'


def remember(name: str) -> str:
    """Return a JavaScript function that stores its argument until the browser tab is closed.

    A browser may refuse storage to a page in a frame, as a Space is. Then nothing is kept.
    """
    return f"((v) => {{ try {{ sessionStorage.{name} = JSON.stringify(v); }} catch {{}} }})"


def recall(name: str, default: str = "null") -> str:
    """Return a JavaScript function that gives a listener what `remember` stored."""
    kept = f"JSON.parse(sessionStorage.{name})"
    return f"() => {{ try {{ return [{kept}]; }} catch {{ return [{default}]; }} }}"


REMEMBER_THE_TAB = f"""() => addEventListener("pagehide", () => {{
    {remember("tab")}(document.querySelector("[role=tab][aria-selected=true]")?.dataset.tabId);
}})"""
