"""Notes shown above a page, to tell the model that the text may be incomplete."""

import re

from tools.html.convert import Converted

BLOCKED = "It seems to be a block page or a notice. Try wayback, or web_search for another source."
PAYWALL = "This is the free part, such as an abstract. The rest is behind a paywall."
PARTLY_SCRIPTED = "Scripts may add more to this page. browser_open shows it."
TEXT_IN_SCRIPT = "Much of this page's text is only in a script. raw=True has it."
_COLOURS = "red|green|blue|yellow|orange|pink|purple|gold|gr[ae]y"
# A page whose colours come from a separate style sheet often explains them in words.
# These patterns are for text in lower case. With (?i), or \b at the start, they are much slower.
_LEGEND = re.compile(
    r"\W(colou?r[- ]coded|(?:is|are) (?:shaded|highlighted|indented)"
    rf"|(?:shown|marked|shaded|highlighted|printed|listed) (?:in )?(?:{_COLOURS})"
    rf"|(?:{_COLOURS}) (?:background|shading|rows?|cells?))\b(?!:)"
)
# These words are a legend only on a page that has the colour.
_WEAK_LEGEND = r"\W(?:in {0}\b|{0}\W*(?:=|means|marks|denotes|indicates|text|names|words|type))"
_TABLE_COLOURS = re.compile(r"\n\(With \w+ (?:background|text): .*")
_IN_THE_BROWSER = "browser_open lists coloured rows, and browser_screenshot shows the page"
_MAX_COLOURS = 4


def note_on_looks(content: Converted, *, can_look: bool) -> str:
    """Return a note on colours that may carry meaning, and how to see them, or "" if none do.

    Most colours are decoration, so a colour counts only if it has a legend or forms a pattern.
    """
    body, listings = _TABLE_COLOURS.subn("\n", f"\n{content['body']}")
    words = body.replace("\u0130", "I").lower()  # Only that letter would change its length.
    colours = [
        colour
        for colour in content["colours"]
        if colour in content["patterned_colours"]
        or re.search(_WEAK_LEGEND.format(colour.split()[0]), words)
    ]
    signs = [f"it has {', '.join(colours[:_MAX_COLOURS])}"] if colours else []
    listed = "Coloured rows are listed below their table." if listings else ""
    if not listed and (legend := _LEGEND.search(words)):
        signs.append(f"it says {body[slice(*legend.span(1))]!r}")
    if not signs:
        return listed
    way = _IN_THE_BROWSER if can_look else "raw=True has the styles"
    return f"Colour or layout may matter here: {'; '.join(signs)}. If so, {way}. {listed}".strip()
