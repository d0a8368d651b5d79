"""The requests and replies of the scoring service."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

MAX_REQUEST_BYTES = 1_000_000
MAX_ANSWER_CHARS = 10_000
NO_FILE = "There is no file for this task."


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("holds a line break or an invisible character")
    return text


Line = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_printable)
]


class Body(BaseModel):
    # Students' agents often send the number 42 in place of the text "42".
    model_config = ConfigDict(coerce_numbers_to_str=True, serialize_by_alias=True)


class CourseQuestion(Body):
    """An item of `GET /questions`."""

    task_id: str = Field(min_length=1)
    question: str
    level: str | None = Field(default=None, alias="Level")
    file_name: str | None = None


class SubmittedAnswer(Body):
    task_id: str = Field(max_length=1000)
    submitted_answer: str = Field(max_length=MAX_ANSWER_CHARS)


class Submission(Body):
    """The body of `POST /submit`."""

    username: Line = Field(max_length=100)
    agent_code: Line = Field(max_length=2000)
    answers: list[SubmittedAnswer] = Field(fail_fast=True)


class SubmitReply(Body):
    """The reply to `POST /submit`. The score is a percentage of all the questions."""

    model_config = ConfigDict(extra="allow")

    username: str = ""
    score: float
    correct_count: int
    total_attempted: int
    message: str = ""
    timestamp: str = ""


class Attempts(Body):
    """The reply to `GET /attempts`, which only `course serve` has. None means no limit."""

    attempts_left: int | None
    closed: bool = False
    """Whether the deadline has passed."""
