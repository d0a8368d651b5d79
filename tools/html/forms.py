"""A page's forms: find them, describe them to the model, and fill them in."""

from collections.abc import Mapping
from typing import Any, TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.base.errors import InputError
from tools.html.links import absolute
from tools.html.markers import clean, clean_line

_CONTROLS = "input, select, textarea, button"
_BUTTONS = ("submit", "image")
_NEVER_SENT = ("reset", "button", "file")
_LONGEST_LABEL = 80
_LONGEST_VALUE = 120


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


def forms_in(tree: LexborHTMLParser, url: str, base: str) -> tuple[dict[int, Form], set[int]]:
    """Return the forms that have fields, keyed by `mem_id`, and the `mem_id`s of those fields."""
    labels = {label.attrs.get("for"): label for label in tree.css("label[for]")}
    forms: dict[int, Form] = {}
    described = set()
    for element, controls in _controls_by_form(tree):
        action = absolute(base, element.attrs.sget("action").strip() or url)
        fields: dict[tuple[str, str], Field] = {}
        for control in controls if action.startswith("http") else ():
            if field := _field(control, labels.get(control.attrs.get("id"))):
                described.add(control.mem_id)
                same = fields.setdefault((field["name"], field["kind"]), field)
                if same is not field:  # Radio buttons, for example, share one name.
                    same["values"] += field["values"]
                    same["choices"] |= field["choices"]
        is_post = element.attrs.sget("method").strip().lower() == "post"
        # A form with only a button may be how a site's terms are accepted.
        if fields or (is_post and controls and action):
            forms[element.mem_id] = Form(
                number=len(forms) + 1,
                action=action,
                method="POST" if is_post else "GET",
                is_multipart="multipart" in element.attrs.sget("enctype").lower(),
                fields=list(fields.values()),
            )
    return forms, described


def _controls_by_form(tree: LexborHTMLParser) -> list[tuple[LexborNode, list[LexborNode]]]:
    """Pair each form with its controls.

    The parser leaves a form empty if it opens between table rows. It then owns the controls after
    it.
    """
    if not (forms := tree.css("form")):
        return []
    owned: dict[int, list[LexborNode]] = {form.mem_id: [] for form in forms}
    by_id = {form.attrs.get("id"): form.mem_id for form in forms if form.attrs.get("id")}
    inside: set[int] = set()
    current, is_empty = 0, False
    for node in tree.css(f"form, {_CONTROLS}"):
        if node.tag == "form":
            current, is_empty = node.mem_id, node.child is None
            inside = {control.mem_id for control in node.css(_CONTROLS)}
        elif owner := by_id.get(node.attrs.get("form")):
            owned[owner].append(node)
        elif is_empty or node.mem_id in inside:
            owned[current].append(node)
    return [(form, owned[form.mem_id]) for form in forms]


def _field(control: LexborNode, label: LexborNode | None) -> Field | None:
    given, tag = control.attrs, str(control.tag)
    default_kind = {"input": "text", "button": "submit"}.get(tag, tag)
    kind, value = clean(given.sget("type")).lower() or default_kind, given.sget("value")
    if not given.get("name") or "disabled" in given or kind in _NEVER_SENT:
        return None
    name, choices, values = given.sget("name"), {}, [value]
    if tag == "select":
        options = control.css("option")
        choices = {_value_of(option): clean_line(option.text()) for option in options}
        values = [_value_of(option) for option in options if "selected" in option.attrs]
        kind, values = tag, values if "multiple" in given else values[-1:] or list(choices)[:1]
    elif tag == "textarea":
        values = [control.text()]
    elif kind in ("checkbox", "radio"):
        value = value if "value" in given else "on"
        choices, values = {value: _label(control, label)}, [value] if "checked" in given else []
    elif kind in _BUTTONS:
        choices, values = {value: clean_line(control.text())[:_LONGEST_LABEL]}, []
    shown = "" if kind in ("hidden", "checkbox", "radio", "submit") else _label(control, label)
    return Field(name=name, kind=kind, label=shown, values=values, choices=choices)


def _value_of(option: LexborNode) -> str:
    return option.attrs.sget("value") if "value" in option.attrs else clean_line(option.text())


def _label(control: LexborNode, label: LexborNode | None) -> str:
    """Return a control's visible label. Old pages put it in the text or cell beside the control."""
    parent = control.parent
    is_ticked = control.attrs.sget("type").lower() in ("checkbox", "radio")
    beside = control.next if is_ticked else control.prev
    cell = parent.prev if parent and parent.tag == "td" else None
    cell = cell.prev if cell and cell.is_text_node else cell
    texts = [
        label.text() if label else "",
        parent.text(deep=False) if parent and parent.tag == "label" else "",
        *(control.attrs.sget(name) for name in ("aria-label", "placeholder", "title")),
        beside.text() if beside and beside.is_text_node else "",
        cell.text() if cell else "",
    ]
    return next(filter(None, map(clean_line, texts)), "")[:_LONGEST_LABEL]


def describe(form: Form) -> str:
    hidden = [field for field in form["fields"] if field["kind"] == "hidden"]
    lines = [f"Form {form['number']}: {form['method']} {form['action']}"]
    lines += [_describe_field(field) for field in form["fields"] if field["kind"] != "hidden"]
    pairs = [f"{field['name']}={_shown(value)}" for field in hidden for value in field["values"]]
    return "\n".join([*lines, f"  hidden: {', '.join(pairs)}"] if pairs else lines)


def _describe_field(field: Field) -> str:
    kind = ", ".join(filter(None, [field["kind"], field["label"]]))
    line = f"  {field['name']} ({kind})"
    if values := [_shown(value) for value in field["values"] if value]:
        line += f" = {', '.join(values)}"
    choices = [
        _shown(value) if label in (value, "") else f"{_shown(value)} {label}"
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
