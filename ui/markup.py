"""The page's HTML. It all comes from templates that escape, so text stays text.

Markdown and Gradio's toasts are not used for anything a model, a file or a visitor wrote: both
would load an image that the text links to.
"""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from eval.report.wording import dollars, duration

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
# An error ends with the next step, which may name a flag that the page does not have.
_IN_THE_PAGES_TERMS = {
    "with --out": "with Start over, under Keep your run",
    ", or choose another --out": "",
    ", or use --model local": ", or choose another model",
    "Check --model and --base-url": "Check the model's name",
    "use --model local": "type local as the model",
}


def _reworded(error: object) -> str:
    text = str(error)
    for flag, control in _IN_THE_PAGES_TERMS.items():
        text = text.replace(flag, control)
    return text


_TEMPLATES.filters |= {"dollars": dollars, "duration": duration, "reworded": _reworded}


def render(template: str, macro: str, *args: Any, **options: Any) -> str:
    html = getattr(_TEMPLATES.get_template(f"{template}.html").module, macro)(*args, **options)
    html = str(html).strip().encode("utf-8", "replace").decode()  # JSON refuses a lone surrogate.
    return f'<div class="filled">{html}</div>' if html else ""
