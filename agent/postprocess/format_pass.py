"""The middle stage: one short model call for the changes of form that need judgement."""

import logging

from smolagents import Model

from agent.core.config import AgentConfig
from agent.models.base.info import info_of
from agent.models.base.replies import drop_reasoning
from agent.models.choose import choose_model
from agent.models.messages import details_of, message, text_of
from agent.postprocess.coerce import coerce_answer
from agent.postprocess.faithful import is_faithful
from agent.postprocess.refusal import is_refusal
from agent.postprocess.strip import strip_answer
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import load_yaml, render

logger = logging.getLogger(__name__)

MAX_TOKENS = 4096  # A reasoning model's thinking counts towards this limit.
EMBEDDED_MAX_TOKENS = 200  # The embedded model does not think, and writes slowly.
MAX_DRAFT = 4_000


def final_format_pass(
    question: str,
    raw_answer: str,
    model_id: str | None = None,
    *,
    model: Model | None = None,
    reraise: tuple[type[Exception], ...] = (),
) -> str:
    """Ask a model to put the draft `raw_answer` into GAIA's form.

    The reply is used only if it can be derived from the draft. Otherwise, and on any error that
    is not in `reraise`, the draft comes back and the reason is logged. `model` overrides
    `model_id`. With neither, the configured model is used.
    """
    draft = raw_answer if isinstance(raw_answer, str) else strip_answer(question, raw_answer)
    if not draft.strip():
        return ""
    if is_refusal(question, draft):
        return UNKNOWN
    try:
        if model is None:
            config = AgentConfig(model=model_id) if model_id else AgentConfig()
            model = choose_model((None if model_id else config.for_role("format")) or config)
        reply = _ask(model, question, draft)
        if is_faithful(question, coerce_answer(question, draft), coerce_answer(question, reply)):
            return reply
        logger.info("The format pass kept the draft: its reply %r does not follow from it.", reply)
    except reraise:
        raise
    except Exception as error:
        logger.warning("The format pass kept the draft: %s", error)
    return draft


def _ask(model: Model, question: str, draft: str) -> str:
    prompt = load_yaml("format")
    # Keep the end of a long draft, because the conclusion is there.
    request = render(prompt["request"], question=question, draft=draft[-MAX_DRAFT:])
    messages = [message("system", prompt["system"]), message("user", request)]
    reply = model.generate(messages, max_tokens=_max_tokens(model), temperature=0)
    if not details_of(reply).is_whole:
        return ""  # The reply was cut off, and half a list could be mistaken for a whole one.
    return strip_answer(question, drop_reasoning(text_of(reply)))


def _max_tokens(model: Model) -> int:
    info = info_of(model)
    if info.takes_grammar:
        return EMBEDDED_MAX_TOKENS
    # Some servers refuse a request if the prompt plus `max_tokens` exceeds the context.
    return min(MAX_TOKENS, info.context // 3) if info.context else MAX_TOKENS
