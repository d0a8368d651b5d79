"""What a step printed, divided into results, so that each can get its share of an observation."""

import reprlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

MAX_CHARS = 400_000  # Far more than a model is shown.
MAX_UNPRINTED_CHARS = 30_000
MAX_UNPRINTED = 8
LONG = 1000  # A shorter text is not a result of its own.
HEAD = 80  # A text is recognised by so many of its first characters.


class Fetched(NamedTuple):
    """A tool call and its result."""

    tool: str
    args: Sequence[Any]
    kwargs: dict[str, Any]
    value: Any

    @property
    def call(self) -> str:
        """The call as Python code, with long arguments shortened."""
        short = reprlib.Repr()
        short.maxstring = 200
        named = [f"{name}={short.repr(value)}" for name, value in self.kwargs.items()]
        return f"{self.tool}({', '.join([*map(short.repr, self.args), *named])})"


class Unprinted(NamedTuple):
    call: str
    kind: str
    """The name of the result's type."""
    text: str
    """The start of what `print` would show."""
    length: int


class Printed(str):
    """A step's output. `unprinted` holds the results that it fetched but, failing, did not show."""

    lengths: Sequence[int] = ()
    unprinted: Sequence[Unprinted] = ()

    @property
    def pieces(self) -> list[str]:
        """The output, cut at the start of each long result."""
        return _cut(self, accumulate(self.lengths))


def divide(
    printed: str, writes: Iterable[tuple[str, int]], fetched: Iterable[Fetched]
) -> list[str]:
    """Cut `printed` where a long text starts, and keep both ends of each piece that is too long.

    `writes` has the start and the length of each long text that the code printed by itself. Tools'
    results are also found inside those, as when a list of pages is printed.
    """
    starts, position = set(), 0
    for head, length in writes:
        if (found := printed.find(head, position)) >= 0:
            starts.add(found)
            position = found + length
    for text in (text for result in fetched for text in _texts(result.value) if len(text) >= LONG):
        starts.update(_places(text, printed) or _places(repr(text)[1:], printed))
    # A label on the same line, as in `print(url, page)`, stays with its text.
    starts = {printed.rfind("\n", max(start - 300, 0), start) + 1 or start for start in starts}
    kept = [0]
    for start in sorted(starts):
        if start - kept[-1] >= LONG // 2:
            kept.append(start)
    pieces = _cut(printed, kept[1:])
    half = fair_share(map(len, pieces), MAX_CHARS) // 2 + 1
    return [piece[:half] + piece[half:][-half:] for piece in pieces]


def not_printed(printed: str, fetched: Iterable[Fetched]) -> list[Unprinted]:
    """The last few results whose start is not in `printed`."""
    found: dict[Unprinted, None] = {}
    for result in reversed(list(fetched)):
        if result.value is None or len(found) == MAX_UNPRINTED:
            continue
        with suppress(Exception):  # A value of the user's tool may have no text.
            text, kind = str(result.value), type(result.value).__name__
            items = _texts(result.value) or [text]
            if text[:HEAD] not in printed and any(item[:HEAD] not in printed for item in items):
                found[Unprinted(result.call, kind, text[:MAX_UNPRINTED_CHARS], len(text))] = None
    return list(reversed(found))


def fair_share(lengths: Iterable[int], room: int) -> int:
    """The length to which texts must be cut to fit in `room`. What short ones leave goes to all."""
    remaining = sorted(lengths, reverse=True)
    while len(remaining) > 1 and remaining[-1] <= room // len(remaining):
        room -= remaining.pop()
    return room // max(len(remaining), 1)


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [text for text in values if isinstance(text, str)]


def _places(text: str, printed: str) -> list[int]:
    """Where the start of `text` stands in `printed`."""
    places, position = [], 0
    while (found := printed.find(text[:HEAD], position)) >= 0:
        shown = printed[found : found + min(len(text), MAX_CHARS)]
        shared = len(commonprefix([text, shown]))  # noqa: RUF071
        if shared >= LONG // 2:
            places.append(found)
        position = found + shared
    return places


def _cut(text: str, places: Iterable[int]) -> list[str]:
    bounds = [0, *places, len(text)]
    return [text[start:end] for start, end in pairwise(bounds) if start < end]
