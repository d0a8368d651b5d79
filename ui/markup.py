"""The page's HTML. The templates escape all text, so that none of it is read as HTML.

Markdown and Gradio's toasts are not used for anything a model, a file or a visitor wrote: both
would load an image that the text links to.
"""

import re
from pathlib import Path
from typing import Any

from gradio.utils import get_space
from jinja2 import Environment, FileSystemLoader

from agent.models.remote.server import HubModel
from eval.report.wording import dollars, duration, flag

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
# An error's advice may name a command-line flag. On the page, name the matching control instead.
_IN_THE_PAGES_TERMS = {
    "with --out": "with Start over, under Keep your run",
    ", or choose another --out": "",
    ", or use --model local": ", or choose another model",
    "Check --model and --base-url": "Check the model's name",
    "use --model local": "type local as the model",
    "Give --model and --base-url": "Choose a provider and a model at the top of the page",
    "Run `course run` again": "Press Run or Resume",
    "Give --username": "Type your user name",
    "with --key": "in the Key box",
}
# On a Space, the token comes from the sign-in, which expires.
_ON_A_SPACE = {
    HubModel.key_advice: "Sign out, and sign in again.",
    "Make a new one at https://huggingface.co/settings/tokens.": "Sign out, and sign in again.",
}


def _reworded(error: object) -> str:
    text = str(error)
    for words, control in ((_ON_A_SPACE if get_space() else {}) | _IN_THE_PAGES_TERMS).items():
        text = text.replace(words, control)
    return text


def _around_code(reply: object, code: object) -> tuple[str, str, str]:
    """Split a reply into the text before its code, the code and the text after. Drop the fences."""
    if not code or str(code) not in str(reply):
        return "", str(reply), ""
    before, code, after = str(reply).rpartition(str(code))
    before = re.sub(r"```\w*\Z", "", before.rstrip())
    return before.strip(), code, after.lstrip().removeprefix("```").strip()


_TEMPLATES.filters |= {
    "around_code": _around_code,
    "dollars": dollars,
    "duration": duration,
    "flag": flag,
    "reworded": _reworded,
}


def render(template: str, macro: str, *args: Any, **options: Any) -> str:
    html = getattr(_TEMPLATES.get_template(f"{template}.html").module, macro)(*args, **options)
    html = str(html).strip().encode("utf-8", "replace").decode()  # JSON refuses a lone surrogate.
    return f'<div class="filled">{html}</div>' if html else ""
