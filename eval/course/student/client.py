"""A client for the course's scoring service, and for `course serve`."""

import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlsplit

import requests
from pydantic import SecretStr, TypeAdapter, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import ConnectTimeoutError

from agent.core.config import AgentConfig
from eval.course.protocol import Attempts, CourseQuestion, Submission, SubmitReply
from tools.base.errors import GaiaError, InputError
from tools.base.temporary import replacing
from tools.web.http.addresses import public_url

T = TypeVar("T")

OFFICIAL_URL = "https://agents-course-unit4-scoring.hf.space"
MAX_FILE_BYTES = 200_000_000
TIMEOUT = (10, 60)
# A sleeping Space answers 502 or 503 for about a minute. Only a GET is ever repeated.
RETRIES = Retry(
    total=6,
    connect=1,
    read=1,
    backoff_factor=1,
    status_forcelist=(429, 502, 503, 504),
    allowed_methods=["GET"],
    retry_after_max=60,
    raise_on_status=False,
)
_NEXT_STEP = {
    ("questions", 404): "Check the address.",
    ("submit", 401): "Check the user name, and give the key with --key.",
    ("submit", 404): "Check the address.",
    ("submit", 429): "Wait a minute, and send it again.",
}


class CourseSettings(BaseSettings):
    """`GAIA_AGENT_COURSE_URL` and `GAIA_AGENT_COURSE_KEY`, from the environment or `.env`."""

    model_config = AgentConfig.model_config | SettingsConfigDict(env_prefix="GAIA_AGENT_COURSE_")

    url: str = OFFICIAL_URL
    key: SecretStr = SecretStr("")


class ServiceError(GaiaError):
    """The service cannot be reached, or its reply is not the one asked for."""


class NotCountedError(ServiceError):
    """The service refused the request, or the request never reached it."""


class CourseClient:
    def __init__(self, url: str, key: str = "") -> None:
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise InputError("The service's address must start with http:// or https://.")
        self.url = public_url(url.strip())
        self.official = self.url == OFFICIAL_URL
        # An instructor's key is never sent to the public service.
        self.key = "" if self.official else key.strip() or parts.password or ""
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("The key holds a character that no key has. Copy it again.")

    @classmethod
    def from_settings(cls, url: str | None = None, key: str | None = None) -> Self:
        """Make a client. A missing `url` or `key` comes from `CourseSettings`."""
        settings = CourseSettings()
        return cls(url or settings.url, key or settings.key.get_secret_value())

    def questions(self) -> list[CourseQuestion]:
        with self._request("GET", "questions") as response:
            questions = self._parse(response, list[CourseQuestion])
        if not questions:
            raise ServiceError(f"{self.url} has no questions.")
        return list({question.task_id: question for question in questions}.values())

    def download(self, task_id: str, target: Path) -> None:
        """Download a task's file. `target` is never left incomplete or holding an error page."""
        with self._request("GET", f"files/{quote(task_id, safe='')}") as response:
            if _is_page_in_place_of(target, response):
                raise ServiceError(f"{self.url} sent a message in place of the file.")
            with replacing(target) as draft, draft.open("wb") as file:
                for chunk in response.iter_content(1 << 16):
                    if file.tell() + len(chunk) > MAX_FILE_BYTES:
                        raise ServiceError(f"The file is over {MAX_FILE_BYTES // 10**6} MB.")
                    file.write(chunk)

    def attempts(self, username: str) -> Attempts | None:
        """Return how many attempts the user has left, or None if the service does not say."""
        if not self.official:
            query = {"username": username}
            with suppress(ServiceError), self._request("GET", "attempts", params=query) as response:
                return self._parse(response, Attempts)
        return None

    def submit(self, submission: Submission) -> SubmitReply:
        """Send the submission without retries, since a retry could use up a second attempt."""
        options = {
            "json": submission.model_dump(),
            "headers": {"Authorization": f"Bearer {self.key}"} if self.key else {},
            "allow_redirects": False,
        }
        with self._request("POST", "submit", **options) as response:
            return self._parse(response, SubmitReply)

    @contextmanager
    def _request(self, method: str, route: str, **options: Any) -> Iterator[requests.Response]:
        with requests.Session() as session:
            session.mount(self.url, HTTPAdapter(max_retries=RETRIES))
            try:
                response = session.request(
                    method, f"{self.url}/{route}", timeout=TIMEOUT, stream=True, **options
                )
                if response.status_code >= 300:
                    raise self._refusal(route, response)
                yield response
            except requests.RequestException as error:
                # urllib3 also uses this class for a refused connection and an unknown host.
                cause = getattr(error.__context__, "reason", None)
                if isinstance(cause, ConnectTimeoutError):
                    advice = "Check the address and the network."
                    raise NotCountedError(f"Cannot reach {self.url}. {advice}") from error
                raise ServiceError(f"No complete reply came from {self.url}.") from error

    def _refusal(self, route: str, response: requests.Response) -> ServiceError:
        status = response.status_code
        advice = _NEXT_STEP.get((route, status), "")
        # After any other 5xx, the service may have accepted the request although we got no reply.
        certain = status < 500 or status == HTTPStatus.INSUFFICIENT_STORAGE
        kind = NotCountedError if certain else ServiceError
        return kind(f"{self.url} answered {status}: {_detail(response)} {advice}".strip())

    def _parse(self, response: requests.Response, kind: type[T]) -> T:
        try:
            return TypeAdapter(kind).validate_json(response.content)
        except ValidationError:
            raise ServiceError(
                f"{self.url} did not answer as a scoring service does. Check the address."
            ) from None


def _is_page_in_place_of(target: Path, response: requests.Response) -> bool:
    """Whether the response is not the file but a page, as a proxy or a waking Space may send."""
    sent = response.headers.get("Content-Type", "").partition(";")[0]
    if sent not in ("text/html", "application/json") or "Content-Disposition" in response.headers:
        return False
    return sent.partition("/")[2] not in (mimetypes.guess_type(target)[0] or "")


def _detail(response: requests.Response) -> str:
    """Return the reason for a refusal. FastAPI's `detail` is a sentence or a list of errors."""
    try:
        detail = response.json()["detail"]
        if isinstance(detail, list):
            detail = "; ".join(f"{found['loc'][-1]}: {found['msg']}" for found in detail)
    except (ValueError, LookupError, TypeError):
        detail = "it may be waking up" if response.status_code in (502, 503) else response.reason
    return f"{' '.join(str(detail).split())[:300].rstrip('.')}."
