"""Tell the harness whether each request to a model worked, whichever library makes it.

Many agents catch their model's error and return its text, which must not count as an answer.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import messages, watch

PACKAGES = ("httpx", "httpx2", "requests")
_MODEL_ROUTE = re.compile(
    r"(/completions|/v1/messages|/responses|/api/chat|/api/generate|[gG]enerateContent)(\?|$)"
)


def wrap_package(package: Any) -> None:
    client = getattr(package, "Session", None) or package.Client
    send = client.send

    @functools.wraps(send)
    def watched(self: Any, request: Any, **options: Any) -> Any:
        with _reporting(request) as responses:
            responses.append(send(self, request, **options))
        return responses[0]

    client.send = watched
    if hasattr(package, "AsyncClient"):
        _wrap_async(package.AsyncClient)


def _wrap_async(client: Any) -> None:
    send = client.send

    @functools.wraps(send)
    async def watched(self: Any, request: Any, **options: Any) -> Any:
        with _reporting(request) as responses:
            responses.append(await send(self, request, **options))
        return responses[0]

    client.send = watched


@contextmanager
def _reporting(request: Any) -> Iterator[list[Any]]:
    """Yield a list to put the response in."""
    responses: list[Any] = []
    if request.method != "POST" or not _MODEL_ROUTE.search(str(request.url)):
        yield responses
        return
    try:
        yield responses
    except Exception as error:
        watch.tell("other_call", **messages.of_failure(error))
        raise
    status = responses[0].status_code
    failure = messages.of_failure(StatusError(status)) if status >= 400 else {}
    watch.tell("other_call", **failure)


class StatusError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status}")
        self.status_code = status
