"""Call a PDFium function for thousands of characters or objects, and get one array.

PDFium answers about one item at a time, and a Python loop over them would take most of our time.
"""

import ctypes
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Array = NDArray[Any]
_BATCH = 512


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def returned(name: str, *arguments: Iterable[int]) -> list[Any]:
    """What the function returns for each set of arguments. Pointers are passed as addresses."""
    return list(map(_with_addresses(name), *arguments))


def of_objects(name: str, handles: list[int], width: int, dtype: str) -> Array:
    """The `width` values that the function writes for each object."""
    return _written(name, [], list(map(ctypes.c_void_p, handles)), width, dtype)


def of_characters(name: str, textpage: Any, indexes: list[int], width: int, dtype: str) -> Array:
    """The `width` values that the function writes for each character."""
    return _written(name, [repeat(ctypes.byref(textpage.raw.contents))], indexes, width, dtype)


def _written(name: str, owner: list[Any], items: list[Any], width: int, dtype: str) -> Array:
    function, buffer, pointers = _prepared(name, len(owner) + 1, width, dtype)
    values = np.empty((len(items), width), dtype)
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        buffer[: len(batch)] = 0  # A call that fails writes nothing.
        list(map(function, *owner, batch, *pointers))
        values[start : start + _BATCH] = buffer[: len(batch)]
    return values


@cache
def _prepared(name: str, inputs: int, width: int, dtype: str) -> tuple[Any, Array, list[list[Any]]]:
    """The function, a buffer, and pointers into it, which the `PDFIUM` lock keeps to one thread.

    A function takes a pointer for each value, or one to a struct of them all. Having them ready,
    and no types of arguments to check, halves the time of a call.
    """
    original = getattr(pdfium, name)
    function = ctypes.PYFUNCTYPE(ctypes.c_int)(address(original))
    function.argtypes = None  # type: ignore[assignment]
    buffer = np.zeros((_BATCH, width), dtype)
    memory = ctypes.c_char.from_buffer(buffer.data)
    pointers = [
        [ctypes.byref(memory, (row * width + at) * buffer.itemsize) for row in range(_BATCH)]
        for at in range(len(original.argtypes) - inputs)
    ]
    return function, buffer, pointers


@cache
def _with_addresses(name: str) -> Any:
    function = getattr(pdfium, name)
    types = [
        ctypes.c_void_p if kind and issubclass(kind, ctypes._Pointer) else kind
        for kind in (function.restype, *function.argtypes)
    ]
    return ctypes.PYFUNCTYPE(*types)(address(function))
