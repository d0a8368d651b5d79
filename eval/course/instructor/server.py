"""The course's four routes for an instructor's own questions, and a leaderboard."""

import base64
import ipaddress
import logging
import random
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Header, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from jinja2 import Environment, FileSystemLoader
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from eval.base.provenance import timestamp
from eval.course.instructor.assignment import Assignment
from eval.course.instructor.gradebook import Grade, Gradebook, NoAttemptsLeftError
from eval.course.protocol import (
    MAX_REQUEST_BYTES,
    NO_FILE,
    Attempts,
    CourseQuestion,
    Submission,
    SubmitReply,
)
from eval.tasks.task import Task
from tools.base.errors import GaiaError

logger = logging.getLogger(__name__)

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
_SET_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
_NO_SCRIPTS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


def create_app(assignment: Assignment, gradebook: Gradebook) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    app.exception_handler(RequestValidationError)(_malformed)
    questions = [_question(task) for task in assignment.tasks.values()]

    @app.get("/questions")
    def all_questions() -> list[CourseQuestion]:
        return questions

    @app.get("/random-question")
    def random_question() -> CourseQuestion:
        return random.choice(questions)

    @app.get("/files/{task_id:path}")
    def file(task_id: str) -> FileResponse:
        task = assignment.tasks.get(task_id)
        if not (task and task.file and task.file.is_file()):
            raise HTTPException(404, NO_FILE)
        return FileResponse(task.file, filename=task.file.name)

    @app.post("/submit")
    def submit(
        submission: Submission, request: Request, authorization: Annotated[str, Header()] = ""
    ) -> SubmitReply:
        if not (assignment.keys or assignment.open or _is_from_this_computer(request)):
            raise HTTPException(
                403,
                "This server takes submissions only from its own computer. Its instructor must "
                "start it with --keys or --open.",
            )
        if not assignment.accepts(submission.username, _key_in(authorization)):
            raise HTTPException(
                401, "This assignment needs the key that belongs to your user name."
            )
        if assignment.closed:
            raise HTTPException(403, f"The deadline passed at {assignment.deadline:%F %R %z}.")
        if not submission.answers:
            raise HTTPException(400, "The submission holds no answers.")
        return _mark(submission, assignment, gradebook)

    @app.get("/attempts", response_model_exclude_defaults=True)
    def attempts(username: str) -> Attempts:
        if assignment.closed:
            return Attempts(attempts_left=0, closed=True)
        limit = assignment.max_attempts
        return Attempts(attempts_left=limit and max(limit - gradebook.attempts(username), 0))

    @app.get("/")
    @app.get("/leaderboard")
    def leaderboard() -> HTMLResponse:
        template = _TEMPLATES.get_template("leaderboard.html")
        page = template.render(assignment=assignment, grades=gradebook.grades())
        return HTMLResponse(page, headers=_NO_SCRIPTS)

    return app


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_from_this_computer(request: Request) -> bool:
    """A proxy or a tunnel also connects from loopback, but passes on another host or client."""
    is_forwarded = any(name in request.headers for name in _SET_BY_PROXIES)
    return not is_forwarded and is_loopback(request.url.hostname or "")


def _question(task: Task) -> CourseQuestion:
    """Everything about a task that a student may see."""
    return CourseQuestion(
        task_id=task.task_id,
        question=task.question,
        Level=task.level or "1",
        file_name=task.file.name if task.file else "",
    )


def _mark(submission: Submission, assignment: Assignment, gradebook: Gradebook) -> SubmitReply:
    name, answers = submission.username, assignment.known(submission.answers)
    if not answers:  # The course's service also replies with status 200 in this case.
        grade = Grade(name, submitted=timestamp())
        message = "No task id belongs to this assignment. Nothing was recorded."
    else:
        try:
            grade = gradebook.record(assignment, name, submission.agent_code, answers)
        except NoAttemptsLeftError as error:
            raise HTTPException(403, str(error)) from None
        except GaiaError as error:
            logger.error("%s", error)
            raise HTTPException(
                507, "The submission was not saved. Tell your instructor."
            ) from None
        limit = f" of {assignment.max_attempts}" if assignment.max_attempts else ""
        message = (
            f"{grade.correct} of {grade.total} correct. "
            f"This was attempt {grade.attempts}{limit}, and your best one counts."
        )
    return SubmitReply(
        username=name,
        score=grade.score,
        correct_count=grade.correct,
        total_attempted=len(answers),
        message=message,
        timestamp=grade.submitted,
    )


def _key_in(authorization: str) -> str:
    """Return the key in an Authorization header.

    Basic is accepted because the official template can send a key only as part of the URL.
    """
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() != "basic":
        return value
    try:
        return base64.b64decode(value).decode().rpartition(":")[2]
    except ValueError:
        return ""


def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """Reply with 422. FastAPI's own handler repeats the input, and fails if JSON cannot hold it."""
    detail = [{name: found[name] for name in ("loc", "msg", "type")} for found in error.errors()]
    return JSONResponse({"detail": detail}, 422)
