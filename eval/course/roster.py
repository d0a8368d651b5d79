"""A class list: a table with the columns `username` and `key`."""

import re
import secrets
import unicodedata
from pathlib import Path

from tools.base.errors import InputError
from tools.base.text import read_text
from tools.files.data import delimited

_QUOTE_MARKS = re.compile(r"(?m)^(?:> ?)+")
_LIST_MARK = re.compile(r"\A(?:[-*+•]|\d+[.)])\s+")
_EMPHASIS = re.compile(r"\A(\*\*|`)(.+)\1\Z")
_RULE = re.compile(r"[-=+|: ]*")
_REMARK = re.compile(r"[#(].* .*|.*: .*|.*[:!?]|.* .* .* .*\.")


def student_id(username: str) -> str:
    """Normalise a user name, so that Ada and ada are one student with one count of attempts."""
    return unicodedata.normalize("NFKC", username).strip().casefold()


def read_roster(path: Path) -> dict[str, str]:
    """Each user name with its key, which is empty where the table has none."""
    rows = delimited.read_rows(_only_the_list(read_text(path))).rows
    headers = map(_column_names, rows)
    start, header = next(((i, row) for i, row in enumerate(headers) if "username" in row), (0, []))
    if not header:
        raise InputError(
            f"{path} has no column called username. Write that word above the user names."
        )
    students: dict[str, tuple[str, str]] = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if all(map(_RULE.fullmatch, map(str.strip, row))) or _column_names(row) == header:
            continue
        cells = dict(zip(header, map(_without_markup, row), strict=False))
        name, key = _LIST_MARK.sub("", cells.get("username", "")), cells.get("key", "")
        name = _without_markup(name)
        if len(header) == 1 and any(map(str.strip, row[1:])):
            raise InputError(
                f"{path}, row {number} has more cells than the header. Put one student on a row."
            )
        if _REMARK.fullmatch(name[:200]):
            raise InputError(f"{path}, row {number}: {name!r} is no user name. Remove the row.")
        if not name:
            raise InputError(f"{path}, row {number}: the username is empty.")
        if not student_id(name).isprintable():  # Nobody could submit under it.
            raise InputError(f"{path}, row {number}: {name!r} holds an invisible character.")
        if student_id(name) in students:
            raise InputError(f"{path}, row {number}: {name} is listed twice.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{path}, row {number}: a key may hold only ASCII characters.")
        students[student_id(name)] = name, key
    if not students:
        raise InputError(f"{path} lists no student.")
    return dict(students.values())


def _only_the_list(text: str) -> str:
    """Blank the lines outside a fenced list or a Markdown table. Row numbers do not change."""
    lines = _QUOTE_MARKS.sub("", text).split("\n")
    kept, is_fenced = [], False
    for line in lines:
        is_fence = bool(delimited.FENCE.fullmatch(line))
        is_fenced ^= is_fence
        kept.append(line if is_fenced and not is_fence else "")
    if not _names_the_column(kept):
        kept = [line if line.lstrip().startswith("|") else "" for line in lines]
    return "\n".join(kept if _names_the_column(kept) else lines)


def _names_the_column(lines: list[str]) -> bool:
    return any("username" in name for name in _column_names(lines))


def _column_names(row: list[str]) -> list[str]:
    """Normalise header cells, so that `User name`, `**username**` and `Usernames:` all match."""
    return [re.sub(r"[\s_*`#:-]", "", cell).lower().replace("names", "name") for cell in row]


def _without_markup(cell: str) -> str:
    return _EMPHASIS.sub(r"\2", cell.strip())


def read_keys(path: Path) -> dict[str, str]:
    roster = read_roster(path)
    if lacking := [name for name, key in roster.items() if not key]:
        raise InputError(
            f"{path} has no key for {lacking[0]}. `gaia-agent course keys` makes them."
        )
    return roster


def new_key() -> str:
    """Return a random key. It starts with a letter, so that no spreadsheet reads it as a number."""
    return f"k{secrets.token_hex(12)}"
