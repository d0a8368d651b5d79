"""A class list: a table with the columns `username` and `key`."""

import re
import secrets
import unicodedata
from pathlib import Path

from tools.base.errors import InputError
from tools.base.text import read_text
from tools.files import delimited


def student_id(username: str) -> str:
    """Ada and ada are one student, with one count of attempts."""
    return unicodedata.normalize("NFKC", username).strip().casefold()


def read_roster(path: Path) -> dict[str, str]:
    """Each user name with its key, which is empty where the table has none."""
    rows, _ = delimited.read_rows(read_text(path))
    headers = ([re.sub(r"[\s_-]", "", cell).lower() for cell in row] for row in rows)
    start, header = next(((i, row) for i, row in enumerate(headers) if "username" in row), (0, []))
    if not header:
        raise InputError(f"{path} has no column called username.")
    students: dict[str, tuple[str, str]] = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = dict(zip(header, map(str.strip, row), strict=False))
        name, key = cells.get("username", ""), cells.get("key", "")
        if not any(cells.values()):
            continue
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


def read_keys(path: Path) -> dict[str, str]:
    roster = read_roster(path)
    if lacking := [name for name, key in roster.items() if not key]:
        raise InputError(
            f"{path} has no key for {lacking[0]}. `gaia-agent course keys` makes them."
        )
    return roster


def new_key() -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"k{secrets.token_hex(12)}"
