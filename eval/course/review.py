"""Before a submission: which answers still belong to the service's questions, and any warnings."""

import re
from dataclasses import dataclass

from eval.course.client import CourseClient
from eval.course.protocol import Submission
from eval.course.questions import has_changed
from eval.course.roster import student_id
from eval.course.submission import Sent, prepare, sent_before
from eval.report.wording import counted
from eval.rows import rows_of
from eval.run_folder import Run
from eval.tasks import Task
from tools.base.errors import InputError

_ANSWER_AGAIN = "Run the course again, which answers only what has changed."


@dataclass(frozen=True)
class Line:
    """One of the service's questions, with the answer that is sent or the reason for none."""

    task_id: str
    question: str
    answer: str | None
    reason: str


@dataclass(frozen=True)
class Review:
    submission: Submission
    lines: list[Line]
    warnings: list[str]
    attempts_left: int | None
    """Before this submission. None if the service has no limit, or does not tell it."""


def review_run(
    run: Run, tasks: list[Task], client: CourseClient, username: str, agent_code: str
) -> Review:
    """`tasks` are what the service asks now. An answer to anything else is left out."""
    stored = {task.task_id: task for task in run.tasks}
    known = [task for task in tasks if task.task_id in stored]
    if not known:
        raise InputError(
            f"{client.url} knows none of these tasks, so nothing was sent.",
            "Is this the service that the run came from?",
        )
    changed = [task.task_id for task in known if has_changed(stored[task.task_id], task)]
    current = run.only({task.task_id for task in known} - set(changed))
    outcomes = {row.task.task_id: row.outcome for row in rows_of(current)}
    if changed and not any(result.status == "answered" for result in current.results.values()):
        raise InputError(
            "The questions or their files have changed since they were answered, so nothing "
            "was sent.",
            _ANSWER_AGAIN,
        )
    submission = prepare(current, username, agent_code)
    answers = {answer.task_id: answer.submitted_answer for answer in submission.answers}

    lines = []
    for task in tasks:
        reason: str = outcomes.get(task.task_id, "pending")
        if task.task_id in changed:
            reason = "the question or its file has changed"
        elif reason not in ("pending", "error", "no answer"):
            reason = "" if task.task_id in answers else "the answer is too long"
        lines.append(Line(task.task_id, task.question, answers.get(task.task_id), reason))

    warnings = []
    if changed:
        warnings.append(
            f"{counted(len(changed), 'task')} changed on the service, and will count as wrong: "
            f"{', '.join(changed)}. {_ANSWER_AGAIN}"
        )
    if unchecked := [task.task_id for task in known if task.unavailable and task.task_id in answers]:
        warnings.append(
            "The files of these tasks cannot be downloaded now, so a change to them would not "
            f"be noticed: {', '.join(unchecked)}."
        )
    earlier = [
        sent
        for sent in sent_before(run.folder)
        if sent.url == client.url and student_id(sent.request.username) == student_id(username)
    ]
    warnings += _repeated(submission, earlier)
    left = client.attempts_left(username)
    return Review(submission, lines, warnings, _left_after(earlier) if left is None else left)


def _repeated(submission: Submission, earlier: list[Sent]) -> list[str]:
    counted_or_unknown = [sent for sent in earlier if sent.reply or sent.maybe_counted]
    same = [sent for sent in counted_or_unknown if sent.request.answers == submission.answers]
    if scored := [sent.reply.score for sent in same if sent.reply]:
        return [
            f"This run has been submitted before with these same answers, and scored "
            f"{scored[-1]:g}%. Sending them again uses an attempt, if attempts are limited."
        ]
    if same:
        return ["These same answers were sent before, and may have been counted."]
    scored = [sent.reply.score for sent in earlier if sent.reply]
    return [f"This run has been submitted before, and scored {scored[-1]:g}%."] if scored else []


def _left_after(earlier: list[Sent]) -> int | None:
    """An older `course serve` tells the limit only in its reply to a submission."""
    messages = [sent.reply.message for sent in earlier if sent.reply]
    told = re.search(r"attempt (\d{1,9}) of (\d{1,9})", messages[-1]) if messages else None
    return max(int(told[2]) - int(told[1]), 0) if told else None
