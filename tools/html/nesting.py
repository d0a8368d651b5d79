"""Limit how deeply a page's tags nest, as browsers do.

For many tags the parser looks through all the open ones, so 40,000 nested lists would take it
half a minute. Tags past the limit are left out, and their text stays.
"""

import re
from collections import Counter

MAX_DEPTH = 500
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_OPENING = re.compile(r"<([a-zA-Z][\w:-]*+)")
# These have no end tag, or often go without it and are closed by the next one.
_NOT_COUNTED = (
    "a area base br caption col colgroup dd dt embed form hr img input li link meta optgroup "
    "option p param rp rt source table tbody td tfoot th thead tr track wbr"
)
_INLINE = "b big code em font i nobr s small span strike strong tt u"


def limit_nesting(html: str) -> str:
    uses = Counter(map(str.lower, _OPENING.findall(html)))
    names = {name for name, count in uses.items() if count > MAX_DEPTH} - {*_NOT_COUNTED.split()}
    depth, inline = dict.fromkeys(names, 0), _INLINE.split()

    def keep_or_drop(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name not in depth or tag[0].endswith("/>"):
            return tag[0]
        level = depth[name] if tag[1] else depth[name] + 1
        depth[name] = max(level - 1, 0) if tag[1] else level
        if level <= MAX_DEPTH:
            return tag[0]
        return "" if name in inline else "<br>"

    return _TAG.sub(keep_or_drop, html) if names else html
