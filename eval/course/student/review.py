"""Before a submission: which answers still belong to the service's questions, and any warnings."""

from dataclasses import dataclass

from eval.course.protocol import Submission
from eval.course.student.changes import Changes, find_changes
from eval.course.student.client import CourseClient
from eval.course.student.submission import Sent, prepare, sent_before
from eval.report.wording import counted
from eval.scorers.rows import rows_of
from eval.store.stored_run import Run
from eval.tasks.task import Task
from tools.base.errors import GaiaError

_ANSWER_AGAIN = "Run `course run` again, which answers only what has changed."


@dataclass(frozen=True)
class ReviewLine:
    """One of the service's questions, with the answer that is sent or the reason for none."""

    task_id: str
    question: str
    answer: str | None
    reason: str


@dataclass(frozen=True)
class Review:
    submission: Submission
    lines: list[ReviewLine]
    warnings: list[str]
    attempts_left: int | None
    """Counted before this submission. None if the service reports no limit, or is closed."""


def review_run(
    run: Run,
    tasks: list[Task],
    news: Changes,
    client: CourseClient,
    username: str,
    agent_code: str,
) -> Review:
    """Prepare a submission and its warnings, with answers only to the service's current `tasks`.

    `news` is what has changed since the student last saw the run, which may already hold it.
    """
    changes = find_changes(run.tasks, tasks)
    if not (changes.same or changes.changed):
        raise GaiaError(
            f"{client.url} knows none of these tasks, so nothing was sent.",
            "Is this the service that the run came from?",
        )
    current = run.only(changes.same)
    outcomes: dict[str, str] = {row.task.task_id: row.outcome for row in rows_of(current)}
    outdated = {result.task_id for result in run.attempts if result.outdated}
    changed = changes.changed + [
        task_id
        for task_id in changes.same
        if task_id in outdated and outcomes[task_id] == "pending"
    ]
    if news.changed and all(result.status != "answered" for result in current.results.values()):
        raise GaiaError(
            "The questions or their files have changed since you answered, so nothing was sent.",
            _ANSWER_AGAIN,
        )
    submission = prepare(current, username, agent_code)
    answers = _answers(submission)
    lines = [
        ReviewLine(task.task_id, task.question, answers[task.task_id], "")
        if task.task_id in answers
        else ReviewLine(
            task.task_id, task.question, None, _why_not(task.task_id, outcomes, changed)
        )
        for task in tasks
    ]
    earlier = sent_before(run.folder)
    attempts = client.attempts(submission.username)
    left = attempts.attempts_left if attempts else None
    warnings = [
        *_about_changes(changed + news.added, tasks, answers),
        *_about_earlier(answers, earlier),
    ]
    if attempts and attempts.closed:
        left = None
        warnings.append("The deadline has passed, so the service will refuse this submission.")
    elif left == 0:
        warnings.append("You have no attempt left, so the service will refuse this one.")
    return Review(submission, lines, warnings, left)


def _answers(submission: Submission) -> dict[str, str]:
    return {answer.task_id: answer.submitted_answer for answer in submission.answers}


def _why_not(task_id: str, outcomes: dict[str, str], changed: list[str]) -> str:
    if task_id in changed:
        return "the question or its file has changed"
    outcome = outcomes.get(task_id, "pending")
    return outcome if outcome in ("pending", "error", "no answer") else "the answer is too long"


def _about_changes(new: list[str], tasks: list[Task], answers: dict[str, str]) -> list[str]:
    warnings = []
    if new:
        warnings.append(
            f"The service has changed or added {counted(len(new), 'task')}, which would count as "
            f"wrong: {', '.join(new)}. {_ANSWER_AGAIN}"
        )
    if unseen := [task.task_id for task in tasks if task.unavailable and task.task_id in answers]:
        warnings.append(
            "The files of these tasks cannot be downloaded now, so a change to them would not "
            f"be noticed: {', '.join(unseen)}."
        )
    return warnings


def _about_earlier(answers: dict[str, str], earlier: list[Sent]) -> list[str]:
    same = [sent for sent in earlier if _answers(sent.request) == answers]
    if scores := [sent.reply.score for sent in same if sent.reply]:
        return [
            f"This run has been submitted before with these same answers, and scored "
            f"{scores[-1]:g}%. If attempts are limited, sending them again uses one up."
        ]
    if any(sent.maybe_counted for sent in same):
        return ["These same answers were sent before, and may have been counted."]
    scores = [sent.reply.score for sent in earlier if sent.reply]
    return [f"This run has been submitted before, and scored {scores[-1]:g}%."] if scores else []
