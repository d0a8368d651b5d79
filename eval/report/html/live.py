"""Serve a run's page, and tell it what has changed while the run is being written."""

import json
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

from eval.report.html.calls import calls_data
from eval.report.html.document import check_kind
from eval.report.html.page import fill_page
from eval.report.html.tasks import own_verdicts, task_data
from eval.store import records
from eval.store.run_folder import read_run
from eval.store.stored_run import Run
from tools.base.errors import GaiaError


@dataclass(frozen=True)
class _Task:
    part: Run
    verdicts: list[dict[str, Any]]
    data: dict[str, Any]
    version: int


class Follower:
    """Reads a run again when its files change, and a task's trace only when that task changes.

    A version is a time in milliseconds, so an open page also follows a server that was restarted.
    """

    def __init__(self, folder: Path, *, shareable: bool = False, by: Sequence[str] = ()) -> None:
        self._folder, self._shareable, self._by = folder, shareable, by
        self._tasks: dict[str, _Task] = {}
        self._files: list[tuple[Path, int, int]] | None = None
        self._version = 0
        self._lock = threading.Lock()
        self.page()  # Fail now if the run cannot be shown.

    def page(self, since: int = 0) -> bytes | None:
        """The page, with the tasks that changed after version `since`. None if nothing did."""
        with self._lock:
            self._refresh()
            if since == self._version:
                return None
            tasks = self._tasks.values()
            data = {
                "tasks": [task.data for task in tasks if task.version > since],
                "ids": list(self._tasks),
                "version": self._version,
            }
            every = [task.data for task in tasks]
            return fill_page(
                self._run, every, data, shareable=self._shareable, by=self._by, live=True
            )

    def calls(self, task_id: str) -> dict[str, Any] | None:
        task = None if self._shareable else self._tasks.get(task_id)
        return calls_data(task.part) if task else None

    def _refresh(self) -> None:
        if (files := _sizes_and_times(self._folder)) == self._files:
            return
        run = read_run(self._folder)
        check_kind(run)
        version, tasks = max(time.time_ns() // 10**6, self._version + 1), {}
        verdicts = own_verdicts(run)
        for task, part in run.by_task():
            known, own = self._tasks.get(task.task_id), verdicts[task.task_id]
            if not known or (known.part, known.verdicts) != (part, own):
                known = _Task(part, own, task_data(part, own, shareable=self._shareable), version)
            tasks[task.task_id] = known
        self._run, self._tasks, self._files, self._version = run, tasks, files, version


def create_app(follower: Follower) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Another site could otherwise read the page, by pointing its own name at this computer.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @app.exception_handler(GaiaError)
    def unreadable(request: Request, error: GaiaError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503)

    @app.get("/")
    def page(since: int = 0) -> Response:
        content = follower.page(since)
        return HTMLResponse(content, 200 if content else 204, {"Cache-Control": "no-store"})

    @app.get("/calls")
    def calls(task: str) -> Response:
        if (data := follower.calls(task)) is None:
            raise HTTPException(404, "There are no model calls to show for this task.")
        # JSONResponse cannot encode a lone surrogate, which a web page's text may hold.
        return Response(json.dumps(data), media_type="application/json")

    return app


def _sizes_and_times(folder: Path) -> list[tuple[Path, int, int]]:
    files = []
    for path in sorted([*folder.glob("*.json*"), *folder.glob(f"{records.FOLDER}/*")]):
        with suppress(FileNotFoundError):  # A record is deleted when its task ends.
            status = path.stat()
            files.append((path, status.st_size, status.st_mtime_ns))
    return files
