"""From a run to a submission, and the record of it."""

import logging
import re
from contextlib import suppress
from pathlib import Path

import httpx2
from huggingface_hub import whoami
from pydantic import ValidationError

from eval.course.client import CourseClient, NotCountedError, ServiceError
from eval.course.protocol import Reply, Submission, SubmittedAnswer, timestamp
from eval.rows import rows_of
from eval.run_folder import Run, append_submission, read_submissions
from tools.base.errors import GaiaError, InputError
from tools.base.settings import explain

logger = logging.getLogger(__name__)

PASS_MARK = 30
CERTIFICATE_URL = "https://huggingface.co/spaces/agents-course/Unit4-Final-Certificate"
AGENT_CODE = (
    "a public link to your agent's code, which is shown beside your score: your Space as "
    "https://huggingface.co/spaces/YOU/NAME/tree/main, or your repository on GitHub"
)


def prepare(run: Run, username: str, agent_code: str) -> Submission:
    """The run's answers. A task that failed, gave up or is pending sends nothing."""
    if run.kind != "gaia":
        raise InputError(f"{run.folder} is a run of kind {run.kind}, and holds no answers to send.")
    if not re.fullmatch(r"https?://[^\s/]+\S*", agent_code.strip()):
        raise InputError(f"The agent code must be {AGENT_CODE}.")
    answers = []
    for row in rows_of(run):
        if row.result and row.result.status == "answered":
            with suppress(ValidationError):  # One absurd answer must not sink the others.
                text = row.result.answer
                answers.append(SubmittedAnswer(task_id=row.task.task_id, submitted_answer=text))
    if not answers:
        raise InputError("The run holds no answer yet, so there is nothing to submit.")
    try:
        return Submission(username=username, agent_code=agent_code, answers=answers)
    except ValidationError as error:
        raise InputError(f"Cannot submit: {explain(error)}.") from None


def send(submission: Submission, client: CourseClient, folder: Path) -> Reply:
    """Submit once, and keep what was sent and what came of it in the run."""
    record = {"time": timestamp(), "url": client.url, "request": submission.model_dump()}
    try:
        reply = client.submit(submission)
        record["reply"] = reply.model_dump(exclude_unset=True)
        return reply
    except ServiceError as error:
        record["error"] = str(error)
        if isinstance(error, NotCountedError):
            raise NotCountedError(str(error), "The submission was not counted.") from error
        raise ServiceError(
            str(error),
            "It may have been counted. Look at the leaderboard before you send it again.",
        ) from error
    finally:
        try:
            append_submission(folder, record)
        except GaiaError as error:  # The score matters more than the record of it.
            logger.warning("%s", error.problem)


def last_scored(folder: Path) -> tuple[Submission, Reply] | None:
    for record in reversed(read_submissions(folder)):
        with suppress(ValidationError, KeyError):
            sent, reply = record["request"], record["reply"]
            return Submission.model_validate(sent), Reply.model_validate(reply)
    return None


def verdict(reply: Reply, client: CourseClient) -> str | None:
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
    """Whose token this is, or None if there is none or the Hub does not say."""
    with suppress(OSError, httpx2.HTTPError, ValueError, LookupError):
        return str(whoami(token)["name"]) if token else None
    return None
