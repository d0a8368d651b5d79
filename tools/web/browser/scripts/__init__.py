"""The JavaScript that we run in a page. Each file says what it does."""

from pathlib import Path

SETUP, READER, COVER, SCROLL, STATE, AS_JSON = (
    Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")
    for name in ("setup", "reader", "cover", "scroll", "state", "as_json")
)
INTO_VIEW = "(element) => element.scrollIntoViewIfNeeded()"
SCROLL_TO = "(element) => element.scrollIntoView({block: 'start', behavior: 'instant'})"
