"""A run's settings in words, and the part of them that may be shared."""

import ast
import re
from contextlib import suppress
from functools import partial
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import urlsplit

from tools.base.settings import package_data

Info = dict[str, Any]
_TITLES: dict[str, dict[str, str]] = package_data(__file__, "settings.yaml")
_BESIDE_THE_FINGERPRINT = ("model", "provider", "sandbox", "prices", "version", "code", "packages")
_MODELS = ("model", "vision_model", "speech_model", "format_model", "judge_model")


def settings_in_words(info: Info, *, shareable: bool = False) -> list[tuple[str, str]]:
    """The title and the value of each setting that has a value."""
    values = {name: info.get(name) for name in _BESIDE_THE_FINGERPRINT}
    values |= info.get("fingerprint") or {}
    if prompt := values.get("prompt"):  # The fingerprint holds only a digest of its text.
        file = (info.get("config") or {}).get("prompt") or "default"
        values["prompt"] = f"{PureWindowsPath(file).name} ({prompt})"
    if shareable:
        values |= {name: model_name(values.get(name)) for name in _MODELS}
    names = _TITLES["shareable"] | ({} if shareable else _TITLES["private"] | values)
    return [
        (title(name), _value_in_words(name, values[name]))
        for name in names
        if values.get(name) not in (None, "", [], {})
    ]


def title(name: str) -> str:
    known = _TITLES["shareable"] | _TITLES["private"]
    return known.get(name) or name.replace("_", " ").capitalize()


def _value_in_words(name: str, value: Any) -> str:
    return "unset" if value in (None, "", [], {}) else _WORDINGS.get(name, in_words)(value)


def in_words(value: Any) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case int() | float():
            return f"{value:,.10g}"
        case list():
            return ", ".join(map(in_words, value))
        case dict():
            return ", ".join(
                f"{name} ({in_words(item)})" if isinstance(item, dict | list)
                else f"{name} {in_words(item)}"
                for name, item in value.items()
            )  # fmt: skip
    return "unset" if value is None else str(value)


def model_name(model: str | None) -> str | None:
    """Return a model's name without the folders of a local path, or the address of a server."""
    if not model or re.fullmatch(r"(local:)?[\w@][\w.@-]*(/[\w.:@-]+){0,3}(:[\w.-]+)?", model):
        return model
    return "a private endpoint" if "://" in model else PureWindowsPath(model).name


def change_in_words(change: str, *, shareable: bool = False) -> str:
    """Reword a change in run.json, such as "votes was 1 and is now 3". `shareable` hides values."""
    if not (found := re.fullmatch(r"(\w+) was (.*?)(?: and is now (.*))?", change, re.DOTALL)):
        return change
    name, *values = found.groups()
    if not shareable:
        with suppress(ValueError, SyntaxError):
            before, after = (_value_in_words(name, ast.literal_eval(text)) for text in values)
            return f"{title(name)} was {before} and is now {after}"
    return f"the setting {title(name)}"


def changes_in_words(notes: list[Info], shareable: bool) -> list[Info]:
    return [
        noted | {"change": change_in_words(noted["change"], shareable=shareable)} for noted in notes
    ]


def changes_of(info: Info) -> list[Info]:
    """The `changes` of run.json, without the values of settings that may hold a key."""
    return [
        noted
        | {"change": re.sub(r"(?s)^(extra_body|tools) was .*", r"\1 was changed", noted["change"])}
        for noted in info.get("changes", [])
    ]


def without_secrets(name: str, value: Any) -> Any:
    """A setting's value for a comparison."""
    return [_tools([entry]) for entry in value] if name == "tools" and value else value


def difference_in_words(name: str, values: list[Any], *, shareable: bool) -> tuple[str, str]:
    """The title of a setting in which two variants differ, and its value in each."""
    if shareable and name not in _TITLES["shareable"]:
        return title(name), "not shown"
    if name == "prompt":
        values = [PureWindowsPath(value).name for value in values]
    if shareable and name in _MODELS:
        values = list(map(model_name, values))
    words = in_words if name == "extra_body" else partial(_value_in_words, name)
    return title(name), " → ".join(words(value) or "unset" for value in values)


def _tools(entries: list[Any]) -> str:
    """List the tools, without an MCP server's arguments or URL path, which may hold keys."""
    return ", ".join(
        f"MCP server {entry.get('command') or urlsplit(entry.get('url') or '').hostname}"
        if isinstance(entry, dict)
        else str(entry)
        for entry in entries
    )


def _prices(prices: dict[str, float]) -> str:
    return ", ".join(f"${price:g} {name.replace('_', ' ')}" for name, price in prices.items())


def _commit(code: Info) -> str:
    return f"{code.get('commit')}{', with uncommitted changes' if code.get('modified') else ''}"


_WORDINGS: dict[str, Any] = {
    "tools": _tools,
    "extra_body": ", ".join,
    "prices": _prices,
    "code": _commit,
    "task_set": lambda name: name.removeprefix("local:"),
}
