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
from eval.report.wording import ENDINGS, dollars, duration, flag
from tools.finance.display.line_groups import cell_texts, figure_text
from tools.finance.text.units import unit_name
from tools.finance.text.vocabulary import ENGLISH

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
# An error's advice may name a flag or a setting. On the page, name the matching control instead.
_ANOTHER_MODEL = "choose another model at the top of the page"
_EVERYWHERE = {
    "with --out": "with Start over, under Keep your run",
    ", or choose another --out": "",
    ", or (use --model local|raise retry_deadline)": f", or {_ANOTHER_MODEL}",
    r"a wait of (\d+ s) would pass retry_deadline": r"it asks for a wait of \1",
    "raise max_tokens or lower reasoning_effort": _ANOTHER_MODEL,
    "Check --model and --base-url": "Check the model's name",
    "--base-url needs --model,": "The Model box needs",
    "use --model local": "type local as the model",
    "Give --model and --base-url": "Choose a provider and a model at the top of the page",
    "Run `course run` again": "Press Run or Resume",
    "Give --username": "Type your user name",
    "with --key": "in the Key box",
}
_FILL_IN = "At the top of the page, choose {} and fill the API key box with"
_ON_A_LAPTOP = {
    r"Set \w+_API_KEY to(?= a (valid key|key from))": _FILL_IN.format("the provider"),
    "Set HF_TOKEN to(?= a token that may call)": _FILL_IN.format("Hugging Face"),
    "give its address with --base-url": "choose Another server as the provider",
}
# On a Space, the token comes from the sign-in, which expires.
_ON_A_SPACE = {
    re.escape(HubModel.key_advice): "Sign out, and sign in again.",
    r"Make a new one at https://huggingface\.co/settings/tokens\.": "Sign out, and sign in again.",
}


def _reworded(error: object) -> str:
    text = str(error)
    for words, control in ((_ON_A_SPACE if get_space() else _ON_A_LAPTOP) | _EVERYWHERE).items():
        text = re.sub(words, control, text)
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
    "ending": lambda stopped_by: ENDINGS.get(stopped_by, stopped_by),
    "flag": flag,
    "reworded": _reworded,
}
_TEMPLATES.globals.update(
    in_english=ENGLISH, unit_name=unit_name, figure_text=figure_text, cell_texts=cell_texts
)


def render(template: str, macro: str, *args: Any) -> str:
    html = getattr(_TEMPLATES.get_template(f"{template}.html").module, macro)(*args)
    html = str(html).strip().encode("utf-8", "replace").decode()  # JSON refuses a lone surrogate.
    return f'<div class="filled">{html}</div>' if html else ""
