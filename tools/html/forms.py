"""A page's forms: where each is sent, and its fields."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.html.form import Field, Form
from tools.html.links import absolute
from tools.html.marks import clean

_CONTROLS = "input, select, textarea, button"
_NEVER_SENT = ("reset", "button", "file")
_LONGEST_LABEL = 80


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
    forms = tree.css("form")
    owned: dict[int, list[LexborNode]] = {form.mem_id: [] for form in forms}
    by_id = {form.attrs.get("id"): form.mem_id for form in forms if form.attrs.get("id")}
    inside: set[int] = set()
    current, is_empty = 0, False
    for node in tree.css(f"form, {_CONTROLS}") if forms else ():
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
        choices = {_value_of(option): _words(option.text()) for option in options}
        values = [_value_of(option) for option in options if "selected" in option.attrs]
        kind, values = tag, values if "multiple" in given else values[-1:] or list(choices)[:1]
    elif tag == "textarea":
        values = [control.text()]
    elif kind in ("checkbox", "radio"):
        value = value if "value" in given else "on"
        choices, values = {value: _label(control, label)}, [value] * ("checked" in given)
    elif kind in ("submit", "image"):
        choices, values = {value: _words(control.text())[:_LONGEST_LABEL]}, []
    shown = "" if kind in ("hidden", "checkbox", "radio", "submit") else _label(control, label)
    return Field(name=name, kind=kind, label=shown, values=values, choices=choices)


def _value_of(option: LexborNode) -> str:
    return option.attrs.sget("value") if "value" in option.attrs else _words(option.text())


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
    return next(filter(None, map(_words, texts)), "")[:_LONGEST_LABEL]


def _words(text: str) -> str:
    return " ".join(clean(text).split())
