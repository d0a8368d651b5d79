"""Notes shown above a page, to tell the model that the text may be incomplete."""

import re

from tools.html.convert import Converted

PAYWALL = "This is the free part, such as an abstract. The rest is behind a paywall."
PARTLY_SCRIPTED = "Scripts may add more to this page. browser_open shows it."
_COLOURS = "red|green|blue|yellow|orange|pink|purple|gold|gr[ae]y"
# A page whose colours come from a separate style sheet often explains them in words.
_LEGEND = re.compile(
    r"(?i)\b(?:colou?r[- ]coded|(?:is|are) (?:shaded|highlighted|indented)"
    rf"|(?:shown|marked|shaded|highlighted|printed|listed) (?:in )?(?:{_COLOURS})"
    rf"|(?:{_COLOURS}) (?:background|shading|rows?|cells?))\b(?!:)"
)
_TABLE_COLOURS = re.compile(r"(?m)^\(With \w+ (?:background|text): ")
_IN_THE_BROWSER = "browser_open lists coloured rows, and browser_screenshot shows the page"
_MAX_COLOURS = 4


def note_on_looks(content: Converted, *, can_look: bool) -> str:
    """Return a note on colours that may carry meaning, and how to see them, or "" if none do."""
    body = content["body"]
    signs = []
    if content["colours"]:
        signs.append(f"it has {', '.join(content['colours'][:_MAX_COLOURS])}")
    listed = "Coloured rows are listed below their table." if _TABLE_COLOURS.search(body) else ""
    if not listed and (legend := _LEGEND.search(body)):
        signs.append(f"it says {legend[0]!r}")
    if not signs:
        return listed
    way = _IN_THE_BROWSER if can_look else "raw=True has the styles"
    return f"Colour or layout may matter here: {'; '.join(signs)}. If so, {way}. {listed}".strip()
