"""Describe an error in generated code so that a model can mend it at the first try.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import difflib
import re
import sys
import traceback
from typing import Any

_IMPORTS = {"pd": "import pandas as pd", "np": "import numpy as np"}
_IMPORTS |= dict.fromkeys(
    ["date", "datetime", "timedelta"], "from datetime import date, datetime, timedelta"
)


def describe(error: BaseException, variables: dict[str, Any]) -> str:
    """The error, under the line that caused it. Frames inside libraries only confuse."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<step")][-2:]
    lines = [f"Line {frame.lineno}: {frame.line}" for frame in own]
    lines.append("".join(traceback.format_exception_only(error)).strip())
    if isinstance(error, NameError) and error.name in {*_IMPORTS, *sys.stdlib_module_names}:
        lines.append(f"Start with: {_IMPORTS.get(error.name, f'import {error.name}')}")
    if own and isinstance(error, LookupError | TypeError | AttributeError):
        for name in dict.fromkeys(re.findall(r"\w+", own[-1].line or "")):
            if shape := _shape(name, variables.get(name), error):
                lines.append(shape)
    return "\n".join(lines)


def _shape(name: str, value: Any, error: BaseException) -> str | None:
    """What a table or a container holds, since a wrong key is the commonest mistake."""
    if type(value).__name__ == "DataFrame":
        keys, what = list(value.columns), "a DataFrame with the columns"
    elif isinstance(value, dict):
        keys, what = list(value), "a dict with the keys"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        keys, what = list(value[0]), "a list of dicts, each with the keys"
    else:
        return None
    shape = f"{name} is {what} {keys[:30]}."
    if not (isinstance(error, KeyError) and error.args):
        return shape
    key = error.args[0]
    if "DataFrame" in what:
        if not isinstance(key, str):
            return f"{shape} To get a row, write {name}.loc[...]."
        for column, cells in value.items():
            if cells.astype(str).eq(key).any():
                return f"{shape} To get its rows, write {name}[{name}[{column!r}] == {key!r}]."
    close = difflib.get_close_matches(str(key), list(map(str, keys)), 1)
    return f"{shape} Did you mean {close[0]!r}?" if close else shape
