"""Several attempts at one question, and one more that checks where they differ."""

import contextvars
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

from agent.attempt import Question
from agent.core.answer import Step, StoppedBy
from agent.core.errors import ModelError, ModelUnavailableError
from agent.core.text import shorten
from agent.core.usage import Usage
from agent.postprocess.match import same_answer
from agent.postprocess.stages import Stages
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import load_yaml, render

logger = logging.getLogger(__name__)

CHECKING = 0
"""The number of the attempt that checks a disagreement."""


@dataclass(frozen=True)
class Candidate:
    """The answer of one attempt."""

    attempt: int
    raw: Any
    stages: Stages
    stopped_by: StoppedBy
    usage: Usage


Group = list[Candidate]
Solve = Callable[[int, str], Candidate]
"""Makes the attempt with this number. The text is added to the question."""


def vote(solve: Solve, question: Question, *, at_once: bool) -> list[Candidate | None]:
    """Make attempts until one answer has a majority. A failed attempt is None in the result.

    An attempt that fails or gives up abstains. If all of them fail, the last error is raised.
    With `at_once`, the attempts that a majority needs in any case run at the same time.
    """
    cast: list[Candidate | None] = []
    votes, failures = question.limits.config.attempts, []

    def attempt(number: int) -> Candidate | None:
        try:
            return solve(number, "")
        except ModelError as error:
            if isinstance(error, (ModelUnavailableError, *question.pauses)):
                raise
            failures.append(error)
            return None

    while needed := _needed(_grouped(cast), votes - len(cast)):
        if cast and question.limits.reached():
            question.flags.add("vote_cut_short")
            break
        first = len(cast) + 1
        if at_once and needed > 1:
            cast += _in_threads(attempt, range(first, first + needed), question)
        else:
            cast.append(attempt(first))
    if not any(cast):
        raise failures[-1]
    return cast


def winner(solve: Solve, question: Question, cast: list[Candidate | None], room: int) -> Candidate:
    """The majority's answer. With none, an attempt gets `room` characters of evidence to check."""
    groups = _grouped(cast)
    if not groups:
        return next(filter(None, cast))
    if _lead(groups) > 0:
        return groups[0][0]
    question.flags.add("no_majority")
    shown = [
        {
            "answer": shorten(group[0].stages.final, 500, ""),
            "votes": len(group),
            "evidence": _evidence(group[0], question.steps, room // len(groups)),
        }
        for group in groups
    ]
    try:
        checked = solve(CHECKING, render(load_yaml("check")["request"], candidates=shown))
    except question.pauses:
        raise
    except ModelError as error:  # Use the most common answer rather than waste the attempts.
        logger.warning("The attempts' answers were not checked: %s", error)
        return groups[0][0]
    return groups[0][0] if checked.stages.final == UNKNOWN else checked


def _in_threads(
    attempt: Callable[[int], Candidate | None], numbers: Iterable[int], question: Question
) -> list[Candidate | None]:
    with ThreadPoolExecutor(question.limits.config.attempts) as pool:
        futures = [pool.submit(contextvars.copy_context().run, attempt, n) for n in numbers]
        try:
            for future in as_completed(futures):
                future.result()
        except KeyboardInterrupt:
            question.limits.cancel.set()
            raise
        except Exception:  # A reply that is under way may still arrive, so that a resume has it.
            question.limits.has_failed = True
            raise
    return [future.result() for future in futures]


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


def _lead(groups: list[Group]) -> int:
    """How many more votes the first answer has than all the others together."""
    return len(groups[0]) - sum(map(len, groups[1:])) if groups else 0


def _needed(groups: list[Group], to_come: int) -> int:
    """The fewest further attempts after which an answer can be sure of a majority."""
    return min(max((to_come - _lead(groups)) // 2 + 1, 0), to_come)


def _evidence(candidate: Candidate, steps: list[Step], room: int) -> str:
    """An attempt's notes and code, which name its sources, and the last output that it saw."""
    own = [step for step in steps if step.attempt == candidate.attempt]
    replies = [step.reply for step in own if step.reply]
    outputs = [f"Output: {step.observation}" for step in own if step.observation][-2:]
    for_replies = room * 2 // 3 if outputs else room
    texts = [shorten(text, max(for_replies // len(replies), 200), "") for text in replies]
    texts += [shorten(text, max(room // 3 // len(outputs), 100), "") for text in outputs]
    return shorten("\n".join(texts), room, "")
