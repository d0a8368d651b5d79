"""Find the element of a page that the model means by a text or a label."""

import difflib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tools.base.errors import InputError
from tools.html.links import MAX_CANDIDATES, absolute, as_words, code_of, name_of

# If several targets share a name, the kind with the lowest rank is preferred.
_RANKS = {"button": 0, "link": 0, "tick": 0, "field": 1, "list": 1, "dropdown": 1, "text": 2}
ALL_KINDS = tuple(_RANKS)
"""A list is a `<select>`, and a dropdown is a list that a script has made."""
# Matches a control as the page's text shows it, such as "[field: Name = '']" or "[x] Ruins".
_AS_SHOWN = re.compile(
    r"(?s)\[?(?:(?:button|field|list|slider):|[ x-]\]) (.*?)"
    r"(?: = '.*| \((?:disabled|pressed|selected|open)\))?\]?"
)
_DECORATION = " .:<>\xab\xbb\u2039\u203a\u2026\u2190\u2192"  # As in "Next >".
_NUMBERED = re.compile(r"(?s)(.+) #([1-9]\d{0,3})")


class Target(NamedTuple):
    kind: str
    names: list[str]
    url: str
    near: str
    """The text around the target, which distinguishes it from others with the same name."""
    position: list[int]
    """The x and y of its middle, or nothing if that is not on the screen."""
    options: list[list[str]]
    """The label and value of each of a list's choices."""
    takes_several: bool
    disabled: bool
    is_open: bool
    """It is a dropdown that shows its choices."""
    is_option: bool
    is_new: bool


def choose(targets: Sequence[Target], wanted: str, *kinds: Sequence[str]) -> int:
    """The index of the one target that `wanted` names. "Details #2" is the second of that name.

    Each group of `kinds` is tried in turn.
    """
    wanted = shown[1] if (shown := _AS_SHOWN.fullmatch(wanted.strip())) else wanted.strip()
    groups = [
        {index: target for index, target in enumerate(targets) if target.kind in group}
        for group in kinds
    ]
    found = next(filter(None, (_named(group, wanted) for group in groups)), [])
    if not found:
        usable = [target for group in groups for target in group.values()]
        raise InputError(f"Nothing on the page is called {wanted!r}. {_closest(usable, wanted)}")
    if len(found) > 1:
        lines = [
            f"- {f'{wanted} #{number}'!r}: {_described(targets[index])}"
            for number, index in enumerate(found[:MAX_CANDIDATES], 1)
        ]
        raise InputError("\n".join([f"{len(found)} things match. Name one of them:", *lines]))
    if targets[found[0]].disabled:
        raise InputError(f"{wanted!r} is disabled.")
    return found[0]


def has_option(options: list[list[str]], wanted: str) -> bool:
    return any(name_of(label) == name_of(wanted) for label, _ in options)


def choose_option(options: list[list[str]], wanted: str, list_name: str) -> int:
    """The index of the choice with that label or value, or of the only label that holds it."""
    name, labels = name_of(wanted), [name_of(label) for label, _ in options]
    values = [value for _, value in options]
    holding = {label for label in labels if name in label}
    if name in labels:
        return labels.index(name)
    if wanted in values:
        return values.index(wanted)
    if len(holding) == 1:
        return labels.index(holding.pop())
    listed = " | ".join(dict.fromkeys(label for label, _ in options))[:1500]
    raise InputError(f"{wanted!r} does not name one choice of {list_name!r}: {listed}")


def _named(targets: dict[int, Target], wanted: str) -> list[int]:
    if not wanted:  # A page's only field needs no name.
        controls = [index for index, target in targets.items() if _RANKS[target.kind] == 1]
        return controls if len(controls) == len(targets) == 1 else []
    found = _matching(targets, wanted)
    if not found and (numbered := _NUMBERED.fullmatch(wanted)):
        return _matching(targets, numbered[1])[int(numbered[2]) - 1 :][:1]
    return found


def _matching(targets: dict[int, Target], wanted: str) -> list[int]:
    if not (name := name_of(wanted)):
        return []
    words = as_words(name)
    code = re.search(r"#([a-z2-7]{4}|[a-z2-7]{10})\)?$", wanted)
    tests: list[Callable[[Target], object]] = [
        lambda target: code and code_of(absolute("", target.url), len(code[1])) == code[1],
        lambda target: target.kind != "text" and name_of(target.names[0]) == name,
        lambda target: name_of(target.names[0]).strip(_DECORATION) == name,
        lambda target: name in map(name_of, target.names) or target.url == wanted,
        lambda target: words.search(name_of(target.names[0])),
    ]
    for test in tests:
        if found := [index for index, target in targets.items() if test(target)]:
            found = [index for index in found if not targets[index].disabled] or found
            best = min(_RANKS[targets[index].kind] for index in found)
            first: dict[object, int] = {}  # Links to one address are one choice.
            for index in found:
                if _RANKS[targets[index].kind] == best:
                    first.setdefault(targets[index].url or index, index)
            return list(first.values())
    return []


def _closest(targets: list[Target], wanted: str) -> str:
    kinds = {target.names[0][:80]: target.kind for target in targets if target.kind != "text"}
    close = difflib.get_close_matches(wanted, kinds, MAX_CANDIDATES, 0)
    lines = [f"- {name!r} ({kinds[name]})" for name in close]
    return (
        "\n".join(["The closest:", *lines])
        if lines
        else "Scroll to load more, or see browser_read."
    )


def _described(target: Target) -> str:
    near = f", in {target.near!r}" if target.near not in ("", target.names[0]) else ""
    position = f" at {tuple(target.position)}" if target.position else ""
    return f"{target.kind} {target.names[0][:80]!r}{position}{near} {target.url[:150]}".rstrip()
