"""Make the agent from what the user named: a class, a function that builds it, or the agent."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from .calling import QUESTION_NAMES, Waiter, function_of, is_a

_SUPPLIES = re.compile(r"(\w+_)?(tools|llm|model)(_id|_name)?")
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass
class Made:
    agent: Any
    how: str = ""
    """The call that made it, if one did."""
    advice: str = ""


def make(found: Any, wait: Waiter) -> Made:
    if issubclass(type(found), type):
        return _instance(found)
    if not inspect.isroutine(found) or not _may_be_a_factory(found):
        return Made(found)
    advice = _missing_arguments(found)
    agent = wait(found())
    if inspect.isclass(agent):
        return _instance(agent)
    if function_of(agent):
        return Made(agent, f"{found.__name__}()", advice)
    if _parameters(found):  # It has answered its parameter's default, so it is the agent itself.
        return Made(found)
    raise TypeError(
        f"{found.__name__}() takes no question, and returns `{type(agent).__name__}`, which is "
        "not an agent."
    )


def _instance(kind: type) -> Made:
    if not is_a(kind, "GaiaAgent"):
        advice = _missing_arguments(kind)
        return Made(kind(), f"{kind.__name__}()", advice)
    config = inspect.signature(kind).parameters.get("config")
    if config and config.default is config.empty:
        return Made(kind(config=sys.modules["agent"].AgentConfig()), f"{kind.__name__}(config)")
    return Made(kind(), f"{kind.__name__}()")


def _may_be_a_factory(function: Callable[..., Any]) -> bool:
    """Whether it has no place for a question, as `build_graph(provider="groq")` has none."""
    return not any(
        parameter.kind is Parameter.VAR_POSITIONAL
        or parameter.name in QUESTION_NAMES
        or (_is_required(parameter) and not _SUPPLIES.fullmatch(parameter.name))
        for parameter in _parameters(function)
    )


def _missing_arguments(maker: Callable[..., Any]) -> str:
    """Say how to supply the tools or the model that `maker` lacks. Raise if it needs them."""
    missing = [
        parameter
        for parameter in _parameters(maker)
        if _is_required(parameter)
        or (_SUPPLIES.fullmatch(parameter.name) and parameter.default in (None, "", (), []))
    ]
    if not missing:
        return ""
    name, names = maker.__name__, [parameter.name for parameter in missing]
    advice = (
        f"{name} takes {' and '.join(f'`{name}`' for name in names)}, and gets none. To supply "
        "what it needs, complete these lines in make.py, and use --agent make.py:make_agent\n"
        f"    from {maker.__module__} import {name}\n"
        "    def make_agent():\n"
        f"        return {name}({', '.join(f'{name}=...' for name in names)})"
    )
    if any(map(_is_required, missing)):
        raise TypeError(advice)
    return advice


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    return list(inspect.signature(function).parameters.values())


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in _VARIADIC
