"""Reading many reports in confined child processes, for the command line and for the page.

A report that cannot be read gets an outcome with an error, and does not stop the others.
"""

import shutil
import threading
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from tools.base import limits
from tools.base.errors import GaiaError, InputError
from tools.base.workspace import Workspace
from tools.finance import confined
from tools.finance.extract import Extractor
from tools.finance.llm import Ask
from tools.finance.outline import draw_pages
from tools.finance.record import Financials
from tools.finance.storage import File
from tools.sandbox.worker import Worker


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

    def run(self, files: Sequence[File], workers: int) -> Generator[Outcome, None, None]:
        """Yields the outcomes as they finish. A cancelled file has none."""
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
            try:
                for job in as_completed([pool.submit(read, *each) for each in named]):
                    if job.result().financials or not self.cancel.is_set():
                        yield job.result()
            except BaseException:
                self.cancel.set()  # On Ctrl-C, the pool must not wait for the other files.
                raise


class _Reader:
    """One child process and the folder that it may read. It takes one file at a time."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._workspace = Workspace()
        self._worker = Worker(self._workspace.root, self._check)

    def outcome(self, file: File, stem: str) -> Outcome:
        try:
            self._check()
            with TemporaryDirectory(dir=self._workspace.root, ignore_cleanup_errors=True) as own:
                financials, pictures = self._read(_copy(file, Path(own)))
                kept = [self._keep(picture, stem) for picture in pictures]
                return Outcome(file, financials, None, kept)
        except GaiaError as error:
            return Outcome(file, error=error)
        except Exception as error:
            return Outcome(file, error=GaiaError(f"{type(error).__name__}: {error}"))

    def close(self) -> None:
        self._worker.close()
        self._workspace.close()

    def _read(self, path: Path) -> tuple[Financials, list[Path]]:
        batch = self._batch
        drawn = path.parent if batch.show else None
        if batch.ask:
            financials = batch.extractor(path, batch.ask)
            return financials, draw_pages(path, financials, drawn) if drawn else []
        arguments = path, drawn, batch.extractor
        data = self._worker.call(confined.financials, *arguments, timeout=confined.TIMEOUT)
        # The child has parsed a stranger's file, so the paths that it names are checked.
        return Financials.from_dict(data), list(map(self._workspace.resolve, data["pictures"]))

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
    """Two folders may each have a report.pdf."""
    seen: Counter[str] = Counter()
    for stem in (Path(file.name).stem for file in files):
        seen[stem.casefold()] += 1
        yield stem if seen[stem.casefold()] == 1 else f"{stem}({seen[stem.casefold()]})"
