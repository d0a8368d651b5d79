"""Find the element of a page that the model means by a text or a label."""

import difflib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tools.base.errors import InputError
from tools.html.links import MAX_CANDIDATES, absolute, code_of, name_of

CLICKED = ("button", "link", "tick", "field", "list", "text")
"""The kinds of target. If several targets share a name, the lowest in `_RANKS` is preferred."""
_RANKS = {"button": 0, "link": 0, "tick": 0, "field": 1, "list": 1, "text": 2}
# Matches a control as the page's text shows it, such as "[field: Name = '']".
_AS_SHOWN = re.compile(r"(?s)\[?(?:button|field|list): (.*?)(?: = '.*| \(disabled\))?\]?")
_DECORATION = " .:<>\xab\xbb\u2039\u203a\u2026\u2190\u2192"  # As in "Next >".
_NUMBERED = re.compile(r"(?s)(.+) #([1-9]\d{0,3})")


class Target(NamedTuple):
    kind: str
    names: list[str]
    url: str
    near: str
    """The text around the target, which distinguishes it from others with the same name."""
    options: list[list[str]]
    """The label and value of each of a list's choices."""
    disabled: bool


def choose(targets: Sequence[Target], wanted: str, kinds: Sequence[str]) -> int:
    """The index of the one target that `wanted` names. "Details #2" is the second of that name."""
    usable = {index: each for index, each in enumerate(targets) if each.kind in kinds}
    wanted = shown[1] if (shown := _AS_SHOWN.fullmatch(wanted.strip())) else wanted.strip()
    found = _matching(usable, wanted)
    if not found and (numbered := _NUMBERED.fullmatch(wanted)):
        found = _matching(usable, numbered[1])[int(numbered[2]) - 1 :][:1]
    if not found and len(usable) == 1 and "text" not in kinds and not wanted:
        found = list(usable)
    if not found:
        raise InputError(f"Nothing on the page is called {wanted!r}. {_closest(usable, wanted)}")
    if len(found) > 1:
        lines = [
            f"- {f'{wanted} #{number}'!r}: {_described(usable[index])}"
            for number, index in enumerate(found[:MAX_CANDIDATES], 1)
        ]
        raise InputError("\n".join([f"{len(found)} things match. Name one of them:", *lines]))
    if usable[found[0]].disabled:
        raise InputError(f"{wanted!r} is disabled.")
    return found[0]


def choose_option(target: Target, wanted: str) -> int:
    name = name_of(wanted)
    tests: list[Callable[[str, str], bool]] = [
        lambda label, value: name_of(label) == name,
        lambda label, value: value == wanted,
        lambda label, value: name in name_of(label),
    ]
    for test in tests:
        found = [index for index, option in enumerate(target.options) if test(*option)]
        if len(found) == 1 or (found and test is not tests[-1]):
            return found[0]
    labels = " | ".join(label for label, _ in target.options)[:1500]
    raise InputError(f"{wanted!r} does not name one choice of {target.names[0]!r}: {labels}")


def _matching(targets: dict[int, Target], wanted: str) -> list[int]:
    name = name_of(wanted)
    words = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    code = re.search(r"#([a-z2-7]{4}|[a-z2-7]{10})\)?$", wanted)
    tests: list[Callable[[Target], object]] = [
        lambda each: code and code_of(absolute("", each.url), len(code[1])) == code[1],
        lambda each: each.kind != "text" and name_of(each.names[0]) == name,
        lambda each: name_of(each.names[0]).strip(_DECORATION) == name,
        lambda each: name in map(name_of, each.names) or each.url == wanted,
        lambda each: words.search(name_of(each.names[0])),
    ]
    for test in tests if name else ():
        if found := [index for index, each in targets.items() if test(each)]:
            found = [index for index in found if not targets[index].disabled] or found
            best = min(_RANKS[targets[index].kind] for index in found)
            first: dict[object, int] = {}  # Links to one address are one choice.
            for index in (index for index in found if _RANKS[targets[index].kind] == best):
                first.setdefault(targets[index].url or index, index)
            return list(first.values())
    return []


def _closest(targets: dict[int, Target], wanted: str) -> str:
    named = {each.names[0][:80]: each for each in targets.values() if each.kind != "text"}
    close = difflib.get_close_matches(wanted, named, MAX_CANDIDATES, 0)
    lines = [f"- {name!r} ({named[name].kind})" for name in close]
    return "\n".join(["The closest:", *lines]) if lines else "It has nothing of that kind."


def _described(target: Target) -> str:
    near = f", in {target.near!r}" if target.near not in ("", target.names[0]) else ""
    return f"{target.kind} {target.names[0][:80]!r}{near} {target.url[:150]}".rstrip()
