"""Call a PDFium function for thousands of characters or objects, and get one array.

PDFium answers about one item at a time, and a Python loop over them would take most of our time.
"""

import ctypes
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Array = NDArray[Any]


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def returned(name: str, *arguments: Iterable[int]) -> list[Any]:
    """What the function returns for each set of arguments. Pointers are passed as addresses."""
    return list(map(_with_addresses(name), *arguments))


def written(name: str, *arguments: Iterable[int], shape: tuple[int, int], dtype: str) -> Array:
    """What the function writes through its last arguments, with a row for each call.

    These are a pointer for each value, or one pointer to a struct of them all.
    """
    values = np.zeros(shape, dtype)
    start, size = values.ctypes.data, values.itemsize
    pointers = [
        range(start + size * index, start + values.nbytes, size * shape[1])
        for index in range(len(getattr(pdfium, name).argtypes) - len(arguments))
    ]
    returned(name, *arguments, *pointers)
    return values


@cache
def _with_addresses(name: str) -> Any:
    function = getattr(pdfium, name)
    types = [
        ctypes.c_void_p if kind and issubclass(kind, ctypes._Pointer) else kind
        for kind in (function.restype, *function.argtypes)
    ]
    return ctypes.PYFUNCTYPE(*types)(address(function))
