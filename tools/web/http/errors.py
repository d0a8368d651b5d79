"""Web errors. The messages are for the model: what happened, and what else to try."""

import logging
from functools import cache
from typing import TYPE_CHECKING

from tools.base.errors import GaiaError

if TYPE_CHECKING:
    from requests import Response

logger = logging.getLogger(__name__)


class WebError(GaiaError):
    """A request failed. `status` is the HTTP status, if there was a reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class StatusError(WebError):
    """A reply came, with a status that means failure."""

    def __init__(self, message: str, response: "Response") -> None:
        super().__init__(message, response.status_code)
        self.response = response


class RefusedError(WebError):
    """One of our own guards refused the request, so no other way to the same page is offered."""


def sentence(text: str) -> str:
    """Add a full stop if `text` needs one, so that another sentence can follow."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


@cache
def warn_once(message: str) -> None:
    """Log a warning once per process, about a problem that only the user can fix."""
    logger.warning(message)
