"""What the pages share: each is one HTML file that loads nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from eval.report import wording
from eval.report.causes import CAUSES
from eval.report.stages import STAGES
from eval.store.stored_run import Run
from tools.base.errors import InputError

# The possible outcomes of a task. Each has a colour in page.css.
RESULTS = {
    "right": "Right",
    "answered": "Answered",
    **CAUSES,
    "started": "In progress",
    "pending": "Pending",
}
_ASSETS = Path(__file__).with_name("assets")
_SHARED = ("page.css", "elements.js", "table.js", "calls.js", "trace.js", "panel.js")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def check_kind(run: Run) -> None:
    if run.kind != "gaia":
        raise InputError(f"A run of kind {run.kind} has no HTML report. Use `report` or `export`.")


def render(
    template: str,
    assets: Sequence[str],
    data: dict[str, Any],
    *,
    shareable: bool,
    live: bool = False,
    **values: Any,
) -> bytes:
    """Fill in a template with `values`. `assets` are its own styles, and scripts for `data`."""
    script, style = (
        "\n".join(_read(name) for name in (*_SHARED, *assets) if name.endswith(suffix))
        for suffix in (".js", ".css")
    )
    labels = {"results": list(RESULTS.items()), "stages": list(STAGES.values())}
    page = _TEMPLATES.get_template(template).render(
        **values,
        data=data | labels | {"shareable": shareable, "live": live},
        shareable=shareable,
        live=live,
        words=wording,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode("utf-8", "replace")


@cache
def _read(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
