"""Several attempts at one question, and the choice among their answers."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from smolagents import Model, TokenUsage

from agent.attempt import Question
from agent.core.answer import Step, StoppedBy
from agent.core.errors import ModelError, ModelUnavailableError
from agent.history import shorten
from agent.models.base.replies import drop_reasoning
from agent.models.messages import message, text_of
from agent.postprocess.match import same_answer
from agent.postprocess.stages import Stages
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import load_yaml, render

logger = logging.getLogger(__name__)

# Patterns for the model's choice: first the requested form, then others that models use.
_CHOICE = (
    r"(?i)choice\W*(?:is\W+)?(?:candidate\W*)?\b([a-z])\b",
    r"\b([A-Z])\W*$",
    r"(?i:candidate)\W*([A-Z])\b",
)


@dataclass(frozen=True)
class Candidate:
    """The answer of one attempt."""

    attempt: int
    raw: Any
    stages: Stages
    stopped_by: StoppedBy


Group = list[Candidate]


def vote(attempt: Callable[[int], Candidate], question: Question) -> list[Candidate | None]:
    """Make attempts until one answer has a majority. A failed attempt is None in the result.

    An attempt that fails or gives up abstains. If all of them fail, the last error is raised.
    """
    cast: list[Candidate | None] = []
    votes = question.limits.config.votes
    for number in range(1, votes + 1):
        try:
            cast.append(attempt(number))
        except ModelError as error:
            if isinstance(error, (ModelUnavailableError, *question.pauses)):
                raise
            cast.append(None)
            failure = error
        to_come = votes - number
        if _has_majority(_grouped(cast), to_come):
            break
        if to_come and question.limits.reached():
            question.flags.add("vote_cut_short")
            break
    if not any(cast):
        raise failure
    return cast


def winner(question: Question, cast: list[Candidate | None], model: Model, room: int) -> Candidate:
    """The majority's answer. With no majority, `model` picks from `room` characters of evidence."""
    groups = _grouped(cast)
    if not groups:
        return next(filter(None, cast))
    if _has_majority(groups, to_come=0):
        return groups[0][0]
    question.flags.add("no_majority")
    try:
        return _chosen(question, groups, model, room)[0]
    except question.pauses:
        raise
    except ModelError as error:  # Use the most common answer rather than waste the attempts.
        logger.warning("No choice was made among the attempts: %s", error)
        return groups[0][0]


def _grouped(cast: list[Candidate | None]) -> list[Group]:
    """Group the answers that the scorer treats as equal, with the largest group first."""
    groups: list[Group] = []
    for candidate in filter(None, cast):
        answer = candidate.stages.final
        if like := [group for group in groups if same_answer(group[0].stages.final, answer)]:
            like[0].append(candidate)
        elif answer != UNKNOWN:
            groups.append([candidate])
    return sorted(groups, key=len, reverse=True)


def _has_majority(groups: list[Group], to_come: int) -> bool:
    return bool(groups) and len(groups[0]) > sum(map(len, groups[1:])) + to_come


def _chosen(question: Question, groups: list[Group], model: Model, room: int) -> Group:
    prompt, started = load_yaml("choose"), time.monotonic()
    shown = [
        {
            "answer": shorten(group[0].stages.final, 500, ""),
            "votes": len(group),
            "evidence": _evidence(group[0], question.steps, room // len(groups)),
        }
        for group in groups
    ]
    request = render(prompt["request"], question=question.text, candidates=shown)
    response = model.generate([message("system", prompt["system"]), message("user", request)])
    reply, usage = drop_reasoning(text_of(response)), response.token_usage or TokenUsage(0, 0)
    named = dict(zip(ascii_uppercase, groups, strict=False)).get(_letter_in(reply))
    group = named or groups[0]
    seconds = round(time.monotonic() - started, 3)
    verdict = "was chosen" if named else "stands, since no candidate was named"
    outcome = f"The answer of attempt {group[0].attempt} {verdict}."
    tokens = (usage.input_tokens, usage.output_tokens)
    question.add_step(Step(1, reply, None, outcome, None, *tokens, seconds, attempt=0))
    return group


def _letter_in(reply: str) -> str:
    for pattern in _CHOICE:
        if letters := re.findall(pattern, reply.strip()):
            return str(letters[-1]).upper()
    return ""


def _evidence(candidate: Candidate, steps: list[Step], room: int) -> str:
    """The text of the attempt's last three steps, which usually explain its answer."""
    own = [step for step in steps if step.attempt == candidate.attempt][-3:]
    texts = [text for step in own for text in (step.reply, step.observation) if text]
    return "\n".join(shorten(text, max(room // len(texts), 100), "") for text in texts)
