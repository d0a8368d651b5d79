"""Reading many reports in sandboxed child processes, for the command line and the web page.

A report that cannot be read gets an outcome with an error, and does not stop the others.
"""

import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from tools.base import limits
from tools.base.errors import GaiaError, InputError
from tools.base.workspace import Workspace
from tools.finance.batch import confined
from tools.finance.corrections import Corrections, corrections_for
from tools.finance.display.pictures import draw_pages
from tools.finance.extract import Extractor
from tools.finance.methods.model import Ask
from tools.finance.record import Financials
from tools.finance.storage import File, readable_name
from tools.sandbox.worker import Worker

ORDER_SECONDS = 3
"""How long a result waits for an earlier file, so that quick files keep their order."""


@dataclass
class Outcome:
    file: File
    financials: Financials | None = None
    error: GaiaError | None = None
    pictures: list[Path] = field(default_factory=list)


@dataclass
class Batch:
    """The rules run in child processes, so a file that hangs or crashes PDFium fails alone.

    A method that uses a model runs in this process, where the model is.
    """

    extractor: Extractor
    ask: Ask | None = None
    show: Path | None = None
    """The folder for pictures of the statements."""
    cancel: threading.Event = field(default_factory=threading.Event)
    time_limit: float = confined.TIMEOUT
    """Seconds for one file."""
    progress: Callable[[File, str], None] | None = None
    """Called from another thread with a progress message about a slow file."""
    corrections: Callable[[File], Corrections] = corrections_for

    def run(self, files: Sequence[File], workers: int) -> Generator[Outcome, None, None]:
        """Yield outcomes as they finish, even after Ctrl-C. A cancelled file has no outcome."""
        idle: SimpleQueue[_Reader] = SimpleQueue()

        def read(file: File, stem: str) -> Outcome:
            reader = idle.get()
            try:
                return reader.outcome(file, stem)
            finally:
                idle.put(reader)

        with ExitStack() as stack:
            for _ in range(workers):
                idle.put(stack.enter_context(closing(_Reader(self))))
            pool = stack.enter_context(ThreadPoolExecutor(workers))
            named = zip(files, _distinct_stems(files), strict=True)
            jobs = [pool.submit(read, *pair) for pair in named]
            try:
                while jobs:
                    for job in _ready(jobs):
                        jobs.remove(job)
                        if job.result().financials or not self.cancel.is_set():
                            yield job.result()
            except KeyboardInterrupt:
                self.cancel.set()
                yield from (job.result() for job in jobs if job.done() and job.result().financials)
                raise
            except BaseException:
                self.cancel.set()  # The pool must not wait for the other files.
                raise


def _ready(jobs: list[Future[Outcome]]) -> list[Future[Outcome]]:
    # Use short waits, because Ctrl-C cannot interrupt a long wait on Windows.
    while not jobs[0].done() and not wait(jobs, 0.5, FIRST_COMPLETED).done:
        pass
    if wait(jobs[:1], ORDER_SECONDS).done:
        return jobs[:1]
    return [job for job in jobs if job.done()]


class _Reader:
    """One child process and the folder that it may read. It takes one file at a time."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._workspace = Workspace()
        self._worker = Worker(self._workspace.root, self._poll)
        self._current: tuple[File, Path] | None = None
        self._note = ""

    def outcome(self, file: File, stem: str) -> Outcome:
        try:
            self._check()
            with TemporaryDirectory(dir=self._workspace.root, ignore_cleanup_errors=True) as own:
                financials, pictures = self._read(file, _copy(file, Path(own)))
                kept = [self._keep(picture, stem) for picture in pictures]
                return Outcome(file, financials, None, kept)
        except GaiaError as error:
            return Outcome(file, error=error)
        except Exception as error:
            return Outcome(file, error=GaiaError(f"{type(error).__name__}: {error}"))

    def close(self) -> None:
        self._worker.close()
        self._workspace.close()

    def _read(self, file: File, path: Path) -> tuple[Financials, list[Path]]:
        batch, corrections = self._batch, self._batch.corrections(file)
        drawn = path.parent if batch.show else None
        self._current, self._note = (file, path), ""
        if batch.ask:
            financials = self._with_a_model(path, batch.ask, corrections)
            return financials, draw_pages(path, financials, drawn) if drawn else []
        arguments = path, drawn, batch.extractor, corrections
        data = self._worker.call(confined.financials, *arguments, timeout=batch.time_limit)
        # The child process parsed an untrusted file, so check the paths that it returns.
        return Financials.from_dict(data), list(map(self._workspace.resolve, data["pictures"]))

    def _with_a_model(self, path: Path, ask: Ask, corrections: Corrections) -> Financials:
        """Read in this process, checking the time limit between pages and model calls."""
        limit = self._batch.time_limit
        deadline = time.monotonic() + limit

        def watch(note: str) -> None:
            self._check()
            if time.monotonic() > deadline:
                raise InputError(f"Reading was stopped after {limit:g} seconds.")
            self._tell(note)

        def ask_in_time(*arguments: Any) -> str:
            watch("")
            return ask(*arguments)

        return self._batch.extractor(path, ask_in_time, corrections, watch)

    def _poll(self) -> None:
        self._check()
        with suppress(OSError, GaiaError):
            if self._current:
                note = self._workspace.resolve(str(self._current[1].with_name(confined.PROGRESS)))
                if note.stat().st_size < 200:
                    self._tell(note.read_text("utf-8", "replace"))

    def _tell(self, note: str) -> None:
        if note and note != self._note and self._current and self._batch.progress:
            self._note = note
            self._batch.progress(self._current[0], note)

    def _keep(self, picture: Path, stem: str) -> Path:
        assert self._batch.show
        name = f"{stem}-{picture.name.rpartition('-')[2]}"
        return Path(shutil.copyfile(picture, self._batch.show / name))

    def _check(self) -> None:
        if self._batch.cancel.is_set():
            raise GaiaError("Stopped.")


def _copy(file: File, folder: Path) -> Path:
    """Copies the file into the folder that the child may read."""
    path = file.fetch(folder)
    if path.is_relative_to(folder):
        return path
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    limits.check(path.name, path.stat().st_size, limits.MAX_BYTES, "bytes")
    try:
        return Path(shutil.copyfile(path, folder / path.name))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _distinct_stems(files: Sequence[File]) -> Iterator[str]:
    """Yield a unique stem for each file, since two folders may each have a report.pdf."""
    seen: Counter[str] = Counter()
    for stem in (Path(readable_name(file.name)).stem for file in files):
        seen[stem.casefold()] += 1
        yield stem if seen[stem.casefold()] == 1 else f"{stem}({seen[stem.casefold()]})"
