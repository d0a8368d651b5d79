"""Build a submission from a run, send it, and keep a record of it."""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import whoami
from pydantic import BaseModel, ValidationError

from eval.base.provenance import timestamp
from eval.course.protocol import Submission, SubmitReply, SubmittedAnswer
from eval.course.student.client import CourseClient, NotCountedError, ServiceError
from eval.scorers.rows import rows_of
from eval.store.run_folder import append_submission, read_submissions
from eval.store.stored_run import Run
from tools.base.errors import GaiaError, InputError
from tools.base.settings import explain

logger = logging.getLogger(__name__)

PASS_MARK = 30
NOT_COUNTED = "The submission was not counted."
MAYBE_COUNTED = "It may have been counted. Look at the leaderboard before you send it again."
CERTIFICATE_URL = "https://huggingface.co/spaces/agents-course/Unit4-Final-Certificate"
AGENT_CODE = (
    "a public link to your agent's code, which is shown beside your score: your Space as "
    "https://huggingface.co/spaces/YOU/NAME/tree/main, or your repository on GitHub"
)


class Sent(BaseModel):
    """One line of a run's submissions.jsonl."""

    url: str = ""
    request: Submission
    reply: SubmitReply | None = None
    error: str = ""
    maybe_counted: bool = False
    """No reply came, but the request may have reached the service."""


def check_submittable(run: Run, agent_code: str) -> None:
    if run.kind != "gaia":
        raise InputError(f"{run.folder} is a run of kind {run.kind}, and holds no answers to send.")
    if not re.fullmatch(r"https?://[^\s/]+\S*", agent_code.strip()):
        raise InputError(f"The agent code must be {AGENT_CODE}.")


def prepare(run: Run, username: str, agent_code: str) -> Submission:
    """Build a submission from the run, without tasks that failed, gave up or are pending."""
    answers = []
    for row in rows_of(run):
        if row.result and row.result.status == "answered":
            with suppress(ValidationError):  # An answer that is too long is left out.
                text = row.result.answer
                answers.append(SubmittedAnswer(task_id=row.task.task_id, submitted_answer=text))
    if not answers:
        raise InputError("The run holds no answer yet, so there is nothing to submit.")
    try:
        return Submission(username=username, agent_code=agent_code, answers=answers)
    except ValidationError as error:
        raise InputError(f"Cannot submit: {explain(error)}.") from None


def send(submission: Submission, client: CourseClient, folder: Path) -> SubmitReply:
    """Submit once, and save the request and its reply or error in the run folder."""
    request = submission.model_dump()
    record: dict[str, Any] = {"time": timestamp(), "url": client.url, "request": request}
    try:
        reply = client.submit(submission)
        record["reply"] = reply.model_dump(exclude_unset=True)
        return reply
    except ServiceError as error:
        record["error"] = str(error)
        if isinstance(error, NotCountedError):
            raise NotCountedError(str(error), NOT_COUNTED) from error
        record["maybe_counted"] = True
        raise ServiceError(str(error), MAYBE_COUNTED) from error
    except KeyboardInterrupt:
        record |= {"error": "It was stopped before a reply came.", "maybe_counted": True}
        raise
    finally:
        try:
            append_submission(folder, record)
        except GaiaError as error:  # Only warn, so that the user still sees the score.
            logger.warning("%s", error.problem)


def sent_before(folder: Path) -> list[Sent]:
    sent = []
    for record in read_submissions(folder):
        with suppress(ValidationError):
            sent.append(Sent.model_validate(record))
    return sent


def last_scored(folder: Path) -> tuple[Submission, SubmitReply] | None:
    scored = [(sent.request, sent.reply) for sent in sent_before(folder) if sent.reply]
    return scored[-1] if scored else None


def last_uncertain(folder: Path) -> Sent | None:
    """The latest submission that may have been counted, unless a later one was scored."""
    received = [sent for sent in sent_before(folder) if sent.reply or sent.maybe_counted]
    return received[-1] if received and received[-1].maybe_counted else None


def verdict(reply: SubmitReply, client: CourseClient) -> str | None:
    """What the score means for the certificate."""
    passed = reply.score >= PASS_MARK
    if client.official and passed:
        return f"You have passed. Claim the certificate at {CERTIFICATE_URL}"
    if client.official:
        return f"The certificate needs {PASS_MARK}%. Your best score counts."
    if passed:
        return (
            f"This is not the Agents Course's own service. There, {PASS_MARK}% earns the "
            f"certificate, which is claimed at {CERTIFICATE_URL}"
        )
    return None


def account_name(token: str | None) -> str | None:
    """Return the name of the token's account, or None if there is no token or the lookup fails."""
    with suppress(OSError, httpx2.HTTPError, ValueError, LookupError):
        return str(whoami(token)["name"]) if token else None
    return None
