"""Carry a tool's arguments out of the sandbox as JSON, without changing them.

Unpickling what generated code sends would run it. So a value that JSON lacks is written as
`{"type": ..., "parts": ...}`, and only the types in `_BUILDERS` can be built from that.
The sandbox loads this file by its path, so it imports NumPy, pandas and Pillow only on use.
"""

import numbers
import os
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_VALUES = 5_000_000
MAX_PIXELS = 50_000_000
MAX_DEPTH = 50


class ArgumentError(Exception):
    """An argument cannot be passed whole."""


class Encoder:
    """Encodes the arguments of one call, and counts their values."""

    def __init__(self) -> None:
        self._values = 0

    def encode(self, value: Any, depth: int = 0) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise ArgumentError(f"The arguments hold over {MAX_VALUES:,} values.")
        if depth > MAX_DEPTH:
            raise ArgumentError(f"An argument contains itself, or has over {MAX_DEPTH} levels.")
        if value is None or isinstance(value, str | bool | float):
            return value
        if isinstance(value, int) and value.bit_length() <= 64:
            return value
        kind, parts = _take_apart(value)
        if kind == "same":
            return self.encode(parts, depth + 1)
        items = [self.encode(part, depth + 1) for part in parts]
        return items if kind == "list" else {"type": kind, "parts": items}


def decode(value: Any) -> Any:
    """The value that `Encoder.encode` was given."""
    if isinstance(value, list):
        return [decode(item) for item in value]
    if isinstance(value, dict):
        return _BUILDERS[value["type"]](*decode(value["parts"]))
    return value


def _take_apart(value: Any) -> tuple[str, Any]:
    """The name of the value's builder, and the arguments for it."""
    if parts := _pandas_parts(value) or _numpy_parts(value) or _image_parts(value):
        return parts
    match value:
        case numbers.Integral():
            return "int", [hex(int(value))]  # Python limits the length of a decimal integer.
        case Decimal():
            return "decimal", [str(value)]
        case numbers.Rational():
            return "fraction", [value.numerator, value.denominator]
        case numbers.Number() if getattr(value, "is_Float", False):  # A SymPy float.
            return "same", float(str(value))
        case complex():
            return "complex", [value.real, value.imag]
        case bytes() | bytearray() | memoryview():
            return "bytes", [b64encode(value).decode()]
        case datetime():
            return "datetime", [value.isoformat()]
        case date() | time():
            return "date" if isinstance(value, date) else "time", [value.isoformat()]
        case timedelta():
            return "timedelta", [value.days, value.seconds, value.microseconds]
        case os.PathLike():
            return "same", os.fspath(value)  # Tools take a file's name as text.
        case Mapping():
            return "dict", [value.keys(), value.values()]
        case tuple():
            return "tuple", value
        case set() | frozenset():
            return "set" if isinstance(value, set) else "frozenset", value
        case Sequence() | Iterator() | MappingView():
            return "list", value
    raise ArgumentError(
        f"A value of type {type(value).__name__} cannot be passed to a tool. "
        "Convert it to text, a number, a list or a dict."
    )


def _pandas_parts(value: Any) -> tuple[str, Any] | None:
    if not (pd := sys.modules.get("pandas")):
        return None
    if value is pd.NA or value is pd.NaT:
        return "same", None
    if isinstance(value, pd.DataFrame):
        columns = (column.reset_index(drop=True) for _, column in value.items())
        return "frame", [columns, _index_parts(value.index), _index_parts(value.columns)]
    if isinstance(value, pd.Series):
        return "series", [value.tolist(), str(value.dtype), value.name, _index_parts(value.index)]
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return "list", value
    return None


def _index_parts(index: Any) -> list[Any]:
    is_row_numbers = index.equals(sys.modules["pandas"].RangeIndex(len(index)))
    return [len(index) if is_row_numbers else index, str(index.dtype), list(index.names)]


def _numpy_parts(value: Any) -> tuple[str, Any] | None:
    np = sys.modules.get("numpy")
    if not (np and isinstance(value, np.ndarray | np.generic)):
        return None
    if isinstance(value, np.generic) and value.dtype.kind in "biufc":
        # float32(0.1).item() is 0.10000000149011612.
        return "same", float(str(value)) if value.dtype.kind == "f" else value.item()
    # The raw bytes of object, structured, string and masked arrays do not hold all their values.
    if value.dtype.kind in "OVT" or hasattr(value, "mask"):
        return "same", value.tolist()
    return "array", [value.tobytes(), value.dtype.str, value.shape]


def _image_parts(value: Any) -> tuple[str, Any] | None:
    pillow = sys.modules.get("PIL.Image")
    if not (pillow and isinstance(value, pillow.Image)):
        return None
    image = value.to_raw() if hasattr(value, "to_raw") else value  # smolagents' AgentImage.
    _check_pixels(*image.size)
    pixels = image.tobytes()
    palette = image.palette and [image.getpalette(image.palette.mode), image.palette.mode]
    simple = (str, bytes, int, float, tuple)
    info = {key: item for key, item in image.info.items() if isinstance(item, simple)}
    return "image", [image.mode, image.size, pixels, palette, info]


def _check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ArgumentError(f"The image has over {MAX_PIXELS:,} pixels.")


def _image(mode: str, size: tuple[int, int], pixels: bytes, palette: Any, info: Any) -> Any:
    from PIL import Image

    _check_pixels(*size)
    image = Image.frombytes(mode, size, pixels)  # Raw pixels, so that no file parser runs here.
    if palette:
        image.putpalette(*palette)
    image.info = dict(info)
    return image


def _array(data: bytes, dtype: str, shape: tuple[int, ...]) -> Any:
    import numpy as np

    return np.frombuffer(data, dtype).reshape(shape).copy()[()]


def _index(labels: Any, dtype: str, names: list[Any]) -> Any:
    import pandas as pd

    index = pd.Index(range(labels) if isinstance(labels, int) else labels, dtype)
    return index.set_names(names)


def _series(values: list[Any], dtype: str, name: Any, index: list[Any]) -> Any:
    import pandas as pd

    return pd.Series(values, _index(*index), dtype, name)


def _frame(columns: list[Any], index: list[Any], header: list[Any]) -> Any:
    import pandas as pd

    rows = _index(*index)
    frame = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(rows)))
    return frame.set_axis(rows).set_axis(_index(*header), axis="columns")


_BUILDERS: dict[str, Callable[..., Any]] = {
    "int": lambda digits: int(digits, 16),
    "decimal": Decimal,
    "fraction": Fraction,
    "complex": complex,
    "bytes": b64decode,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": timedelta,
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "array": _array,
    "series": _series,
    "frame": _frame,
    "image": _image,
}
