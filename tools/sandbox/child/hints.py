"""Describe an error in generated code so that a model can fix it at the first try.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import contextlib
import difflib
import linecache
import re
import sys
import traceback
from typing import Any

_IMPORTS = {"pd": "import pandas as pd", "np": "import numpy as np"}
_IMPORTS |= dict.fromkeys(
    ["date", "datetime", "timedelta"], "from datetime import date, datetime, timedelta"
)


_PROCESSES = (
    "The sandbox has no sockets and no shared memory files. Use ThreadPoolExecutor or "
    "ProcessPoolExecutor from concurrent.futures, and return each result from the function."
)
_NETWORK = (
    "Code has no network of its own. Call visit_page(url), which returns a page's text or JSON, "
    "and saves any other file in the working folder."
)
_NETWORK_MODULES = {"socket", "urllib", "urllib3", "http", "requests", "httpx"}
_NO_INSTALL = "Packages cannot be installed here. Use another one, or write the code yourself."


def describe(error: BaseException, variables: dict[str, Any]) -> str:
    """Return the step's lines that caused the error, then the error, then any hints.

    Frames inside libraries are left out, and their source files are never read.
    """
    stack = list(traceback.walk_tb(error.__traceback__))
    places = [(frame.f_code.co_filename, number) for frame, number in stack]
    own = [place for place in places if place[0].startswith("<step")][-2:]
    source = [(number, linecache.getline(name, number or 0).strip()) for name, number in own]
    lines = [f"Line {number}: {line}" for number, line in source]
    lines.append(_message(error))
    modules = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in stack}
    if isinstance(error, PermissionError | EOFError) and "multiprocessing" in modules:
        lines.append(_PROCESSES)
    elif modules & _NETWORK_MODULES and _was_denied(error) and "visit_page" in variables:
        lines.append(_NETWORK)
    if isinstance(error, ModuleNotFoundError) and "." not in (error.name or "."):
        lines.append(_NO_INSTALL)
    if isinstance(error, NameError) and error.name in {*_IMPORTS, *sys.stdlib_module_names}:
        lines.append(f"Start with: {_IMPORTS.get(error.name, f'import {error.name}')}")
    if source and isinstance(error, LookupError | TypeError | AttributeError):
        for name in dict.fromkeys(re.findall(r"\w+", source[-1][1])):
            # Looking at a value can raise anything, and the error matters more than its hint.
            with contextlib.suppress(Exception):
                lines += filter(None, [_shape(name, variables.get(name), error)])
    # Bytes that were not UTF-8 become lone surrogates, which no file or request can hold.
    return "\n".join(lines).encode("utf-8", "backslashreplace").decode()


def _was_denied(error: BaseException | None) -> bool:
    """Whether a connection or a name look-up was refused. HTTP clients wrap that error."""
    for _ in range(10):
        if isinstance(error, PermissionError) or type(error).__name__ == "gaierror":
            return True
        error = error and (error.__cause__ or error.__context__)
    return False


def _message(error: BaseException) -> str:
    try:
        summary = traceback.TracebackException(type(error), error, None, lookup_lines=False)
        return "".join(summary.format_exception_only()).strip()
    except Exception:  # A SyntaxError may hold a source line that cannot be shown.
        return type(error).__name__


def _shape(name: str, value: Any, error: BaseException) -> str | None:
    """Describe a DataFrame's columns or a dict's keys, as a wrong key is the commonest mistake."""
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
            if key in map(str, cells):
                return f"{shape} To get its rows, write {name}[{name}[{column!r}] == {key!r}]."
    close = difflib.get_close_matches(str(key), list(map(str, keys)), 1)
    return f"{shape} Did you mean {close[0]!r}?" if close else shape
