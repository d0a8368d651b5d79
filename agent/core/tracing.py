"""Give our steps and model calls the spans that OpenInference gives those of smolagents.

Its instrumentor wraps methods of smolagents' classes with wrapt, and a method that overrides one
of those is not wrapped. So we reuse the original method's wrapper, which needs no import.
"""

from collections.abc import Callable
from typing import Any


def is_traced(method: Any) -> bool:
    return hasattr(method, "_self_wrapper")


def traced(function: Callable[..., Any], instance: Any, *, like: Any) -> Callable[..., Any]:
    """Give `function` the wrappers of the method `like`, as if it were a method of `instance`."""
    if not is_traced(like):
        return function
    inner = traced(function, instance, like=like.__wrapped__)  # Another library may wrap it too.
    return lambda *args, **kwargs: like._self_wrapper(inner, instance, args, kwargs)
