"""Describe an HTML form to the model, and fill it in."""

from collections.abc import Mapping
from typing import Any, TypedDict

from tools.base.errors import InputError

_LONGEST_VALUE = 120
_BUTTONS = ("submit", "image")


class Field(TypedDict):
    name: str
    kind: str
    """Such as text, hidden, select or radio."""
    label: str
    values: list[str]
    """What is sent if the field is left as it is."""
    choices: dict[str, str]
    """The label of each value that can be chosen."""


class Form(TypedDict):
    number: int
    """The form's position on the page, counted from 1."""
    action: str
    method: str
    is_multipart: bool
    fields: list[Field]


def describe(form: Form) -> str:
    hidden = [field for field in form["fields"] if field["kind"] == "hidden"]
    lines = [f"Form {form['number']}: {form['method']} {form['action']}"]
    lines += [_describe_field(field) for field in form["fields"] if field["kind"] != "hidden"]
    pairs = [f"{field['name']}={_shown(value)}" for field in hidden for value in field["values"]]
    return "\n".join(lines + [f"  hidden: {', '.join(pairs)}"] * bool(pairs))


def _describe_field(field: Field) -> str:
    kind = ", ".join(filter(None, [field["kind"], field["label"]]))
    line = f"  {field['name']} ({kind})"
    if values := [_shown(value) for value in field["values"] if value]:
        line += f" = {', '.join(values)}"
    choices = [
        f"{_shown(value)} {label * (label != value)}".strip()
        for value, label in field["choices"].items()
    ]
    return f"{line}: {' | '.join(choices)}" if choices else line


def _shown(value: str) -> str:
    return repr(value) if len(value) <= _LONGEST_VALUE else "(a long value, which form= sends)"


def pairs_of(data: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Return (name, value) pairs. A list gives one pair per item, and None gives no pair."""
    return [
        (str(name), str(value))
        for name, given in data.items()
        for value in (given if isinstance(given, list | tuple) else [given])
        if value is not None
    ]


def filled_in(form: Form, data: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Return the pairs a browser would send for `data`. A label may replace a name or a value."""
    names = {field["name"] for field in form["fields"]}
    by_label = {field["label"].casefold().strip(": "): field["name"] for field in form["fields"]}
    data = {
        key if key in names else by_label.get(str(key).casefold().strip(": "), key): value
        for key, value in data.items()
    }
    if unknown := [name for name in data if name not in names]:
        raise InputError(f"The form has no field {unknown[0]!r}.\n{describe(form)}")
    buttons = [field for field in form["fields"] if field["kind"] in _BUTTONS]
    if buttons and not any(button["name"] in data for button in buttons):
        # Use the first button, as pressing Enter does.
        data = {**data, buttons[0]["name"]: next(iter(buttons[0]["choices"]))}
    # A checkbox may share its name with a hidden field, which is sent whether it is ticked or not.
    entered = {field["name"]: field for field in form["fields"] if field["name"] in data}
    entered |= {field["name"]: field for field in form["fields"] if field["choices"]}
    sent = []
    for field in form["fields"]:
        name = field["name"]
        is_entered = name in data and entered[name] is field
        values = _chosen(field, data[name]) if is_entered else field["values"]
        if field["kind"] == "image" and is_entered:
            sent += [(f"{name}.x", "1"), (f"{name}.y", "1")]
        else:
            sent += [(name, value) for value in values]
    return sent


def _chosen(field: Field, given: Any) -> list[str]:
    choices = field["choices"]
    if isinstance(given, bool) and choices:
        return list(choices)[:1] if given else []
    values = [value for _, value in pairs_of({"": given})]
    if not choices:
        return values
    known = {label.casefold(): value for value, label in choices.items()}
    for value in values:
        if value not in choices and value.casefold() not in known:
            raise InputError(f"{value!r} is not one of the choices:\n{_describe_field(field)}")
    return [value if value in choices else known[value.casefold()] for value in values]
