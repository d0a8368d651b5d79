"""How the web fails. The messages are for the model: what happened, and what else to try."""

import logging
from functools import cache

from tools.base.errors import GaiaError

logger = logging.getLogger(__name__)


class WebError(GaiaError):
    """A request failed. `status` is the reply's, if one came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RefusedError(WebError):
    """One of our own guards said no, so no other way to the same page is offered."""


def sentence(text: str) -> str:
    """Someone else's words, ended so that advice can follow them."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


@cache
def warn_once(message: str) -> None:
    """For what only the user can fix."""
    logger.warning(message)
