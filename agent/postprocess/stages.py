"""Run the three stages in order: strip, format pass and coerce."""

from dataclasses import dataclass
from typing import Any

from smolagents import Model

from agent.core.config import AgentConfig
from agent.postprocess.coerce import coerce_answer
from agent.postprocess.faithful import could_change
from agent.postprocess.format_pass import final_format_pass
from agent.postprocess.refusal import is_refusal
from agent.postprocess.strip import strip_answer
from agent.postprocess.vocabulary import UNKNOWN


@dataclass(frozen=True)
class Stages:
    """The text after each stage."""

    stripped: str
    formatted: str
    final: str


def postprocess(
    question: str,
    raw: Any,
    config: AgentConfig,
    model: Model | None,
    reraise: tuple[type[Exception], ...] = (),
) -> Stages:
    """Run all stages. The format pass needs `model`, and raises only the errors in `reraise`."""
    if not config.postprocess:
        text = "" if raw is None else str(raw)
        return Stages(text, text, text or UNKNOWN)
    stripped = formatted = strip_answer(question, raw)
    if is_refusal(question, stripped):
        formatted = UNKNOWN
    elif model is not None and _is_worth_a_call(question, stripped, config.format_pass):
        formatted = final_format_pass(question, stripped, model=model, reraise=reraise)
    return Stages(stripped, formatted, coerce_answer(question, formatted) or UNKNOWN)


def _is_worth_a_call(question: str, draft: str, mode: str) -> bool:
    if mode == "auto":
        return could_change(question, coerce_answer(question, draft))
    return mode == "always"
