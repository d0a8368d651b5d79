"""Turn a final answer of any type into JSON's types. `arguments.py` handles tools' arguments.

Answers leave the sandbox as JSON, because unpickling what generated code sends would run it.
The sandbox loads this file by its path, so it imports only the standard library and knows
other libraries' types by their names and attributes.
"""

import math
from collections.abc import Iterable, Mapping, Set
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

MAX_ITEMS = 100_000  # Ends an endless generator. No real answer is this long.
MAX_DEPTH = 20
MAX_INT_BITS = 14_000  # Python refuses to print or parse an integer of over 4,300 digits.


def plain(value: Any, parents: tuple[int, ...] = ()) -> Any:
    """Return `value` as None, a bool, a number, a string, or a list or dict of those."""
    if len(parents) > MAX_DEPTH or id(value) in parents:
        return "..."
    parents = (*parents, id(value))
    value = _without_library_types(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if value.bit_length() < MAX_INT_BITS else f"{Decimal(value):f}"
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return str(value) if math.isinf(value) else float(value)
    if isinstance(value, bytes | bytearray):
        return value.decode("utf-8", "replace")
    if isinstance(value, Mapping):
        return {str(plain(key, parents)): plain(item, parents) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | type):
        items = [plain(item, parents) for item in islice(value, MAX_ITEMS)]
        # A set's order changes from run to run; a dict's keys keep theirs.
        unordered = isinstance(value, Set) and not hasattr(value, "mapping")
        return sorted(items, key=_sort_key) if unordered else items
    return _text(value)


def _without_library_types(value: Any) -> Any:
    library = type(value).__module__.partition(".")[0]
    if library == "pandas":
        if type(value).__name__ in ("NAType", "NaTType"):
            return None
        if hasattr(value, "columns"):
            return value.iloc[:, 0].tolist() if value.shape[1] == 1 else value.to_dict("records")
        if hasattr(value, "iloc") and len(value) > 1 and value.index.dtype.kind == "O":
            return value.to_dict()  # A row or a group-by result: the labels matter.
    if library == "numpy" and getattr(value, "shape", None) == ():
        if value.dtype.kind == "f":
            return float(str(value))  # float32(0.1).item() is 0.10000000149011612.
        if value.dtype.kind in "Mm":
            return value.astype(f"{value.dtype.kind}8[us]").item()
        return value.item()
    if library == "sympy":
        return _without_sympy(value)
    if library == "Bio" and type(value).__name__ in ("Seq", "MutableSeq"):
        return str(value)  # One sequence, and not a list of letters.
    if library == "networkx" and type(value).__name__ in ("NodeView", "EdgeView", "OutEdgeView"):
        return list(value)  # These views map to attributes, but only the keys are wanted.
    return value


def _without_sympy(value: Any) -> Any:
    """Convert SymPy values to Python types. Exact ones such as 1/3 or sqrt(2) become text later."""
    if getattr(value, "is_Integer", False):
        return int(value)
    if getattr(value, "is_Float", False):
        return float(str(value))  # Its text has only the digits that were asked for.
    if type(value).__name__ in ("BooleanTrue", "BooleanFalse"):
        return bool(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _sort_key(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (math.inf, str(item).casefold())


def _text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, timedelta) and not (value.seconds or value.microseconds):
        return f"{value.days} days"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(value)
