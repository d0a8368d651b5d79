"""Which column of a task set holds what."""

import ast
import json
import logging
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tools.base.errors import InputError

logger = logging.getLogger(__name__)

MAX_EXTRA_CHARS = 1000
# The names that each column may have, as `simplified` writes them. The first that a set has wins.
USUAL = {
    "id": ("taskid", "id"),
    "question": ("question", "problem", "prompt", "input"),
    "answer": (
        "finalanswer",
        "answer",
        "reference",
        "groundtruth",
        "expectedanswer",
        "correctanswer",
        "expected",
        "target",
    ),
    "level": ("level",),
    "file": ("filename", "file", "attachment"),
    "file_path": ("filepath",),
}
NOTES = "annotatormetadata"  # GAIA's worked solution, which is not copied into a run.
_ALSO_CALLED = {"task_id": "id", "reference": "answer", "file_name": "file"}


class Columns:
    """Finds a task's parts in a row. `named` maps keys of `USUAL` to the user's column names."""

    def __init__(self, named: Mapping[str, str] | None = None) -> None:
        self.named = {_ALSO_CALLED.get(role, role): name for role, name in (named or {}).items()}
        if unknown := self.named.keys() - USUAL.keys():
            raise InputError(
                f"A task has no part called {', '.join(sorted(unknown))}.",
                "Name the column of its id, question, answer, level or file, as in question=NAME.",
            )
        own = {role: (simplified(name),) for role, name in self.named.items()}
        taken = {names[0] for names in own.values()}
        usual = {role: tuple(n for n in names if n not in taken) for role, names in USUAL.items()}
        self.names = usual | own

    def choose(self, rows: list[dict[str, Any]], where: str) -> None:
        """Settle which columns hold the parts of `rows`. Raise if a named one is absent.

        A column that stands beside a preferred one holds something else, such as a citation under
        `reference`. So it never fills the gaps of the preferred one.
        """
        present = dict.fromkeys(name for row in rows for name in row)
        for name in self.named.values():
            if simplified(name) not in map(simplified, present):
                raise InputError(f"{where} has no column {name}. It has: {', '.join(present)}.")
        layouts = [set(map(simplified, names)) for names in {tuple(row) for row in rows}]
        filled = {simplified(n): n for n in present if any(as_text(row.get(n)) for row in rows)}
        for role in ("id", "question", "answer"):
            # An empty column of answers is meant to be so. Any other empty column is passed over.
            names = [name for name in self.names[role] if name in filled or role == "answer"]
            beside = {n for layout in layouts for n in [m for m in names if m in layout][1:]}
            self.names[role] = tuple(name for name in names if name not in beside)
            unused = [filled[name] for name in names if name in beside and name in filled]
            if unused and filled.keys().isdisjoint(self.names[role]):
                advice = f"If they are under {unused[0]}, add --column answer={unused[0]}."
                logger.warning("%s has an empty column of answers. %s", where, advice)

    def split(self, row: dict[str, Any], place: str) -> tuple[dict[str, str], dict[str, str]]:
        """Return the row's text for each key of `USUAL`, and its other columns, if not empty."""
        spellings: dict[str, list[str]] = {}
        for name in row:
            spellings.setdefault(simplified(name), []).append(name)
        parts, used = {}, set(spellings.get(NOTES, ()))
        for role, names in self.names.items():
            read = _question if role == "question" else as_text
            for spelt in (spellings[name] for name in names if name in spellings):
                spelt = [name for name in spelt if name == self.named.get(role)] or spelt
                text, *others = {read(row[name]) for name in spelt}
                if others:
                    raise InputError(
                        f"{place}: the columns {' and '.join(map(repr, spelt))} differ, and either "
                        f"could be the {role}. Rename one."
                    )
                if text:
                    parts[role] = text
                    used.update(spelt)
                    break
        extra: dict[str, str] = {}
        for name in (name for name in row if name not in used and name.strip()):
            inner = _as_mapping(row[name])
            cells = {f"{name}.{key}": inner[key] for key in inner} or {name: row[name]}
            extra |= {key: as_text(value)[:MAX_EXTRA_CHARS] for key, value in cells.items()}
        return parts, {name: text for name, text in extra.items() if text}


def simplified(name: str) -> str:
    """In lower case, and without spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", name).lower()


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    # pandas uses NaN for a missing value.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return json.dumps(value, default=str) if isinstance(value, bool | dict) else str(value).strip()


def _question(value: Any) -> str:
    """Return a question's text. Some task sets store it as a list of chat messages."""
    if isinstance(value, list) and all(isinstance(m, dict) and "content" in m for m in value):
        return "\n\n".join(as_text(message["content"]) for message in value)
    return as_text(value)


def _as_mapping(value: Any) -> dict[Any, Any]:
    """Return the mapping in a cell, or {}. A CSV file holds one as JSON or as a Python literal."""
    if isinstance(value, str) and value.startswith("{") and len(value) < 100 * MAX_EXTRA_CHARS:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parsed if isinstance(parsed := parse(value), dict) else {}
    return value if isinstance(value, dict) else {}
