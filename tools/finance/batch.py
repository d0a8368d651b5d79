"""Many reports at once. Whatever goes wrong with one is that report's outcome."""

import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

from tools.base import limits
from tools.base.errors import GaiaError, InputError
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
    """The rules run in child processes, so a file that hangs or crashes PDFium costs only itself.

    A model is in this process, and so is the reading that goes with it.
    """

    extractor: Extractor
    ask: Ask | None = None
    show: Path | None = None
    """The folder for pictures of the statements."""
    cancel: threading.Event = field(default_factory=threading.Event)

    def run(self, files: Sequence[File], workers: int) -> Generator[Outcome, None, None]:
        """In the order in which they finish."""
        idle: SimpleQueue[Worker] = SimpleQueue()
        with ExitStack() as stack:
            temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(temporary)).resolve()
            for _ in range(workers):
                idle.put(stack.enter_context(closing(Worker(folder, self._check_cancelled))))
            pool = stack.enter_context(ThreadPoolExecutor(workers))
            stack.callback(self.cancel.set)  # On Ctrl-C, the pool must not wait for the rest.
            named = zip(files, _distinct_stems(files), strict=True)
            jobs = [pool.submit(self._outcome, file, stem, folder, idle) for file, stem in named]
            for job in as_completed(jobs):
                yield job.result()

    def _outcome(self, file: File, stem: str, folder: Path, idle: SimpleQueue[Worker]) -> Outcome:
        worker = idle.get()
        try:
            self._check_cancelled()
            with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as own:
                financials, pictures = self._read(_copy(file, Path(own)), worker)
                return Outcome(
                    file, financials, None, [self._keep(each, stem) for each in pictures]
                )
        except GaiaError as error:
            return Outcome(file, error=error)
        except Exception as error:
            return Outcome(file, error=GaiaError(f"{type(error).__name__}: {error}"))
        finally:
            idle.put(worker)

    def _read(self, path: Path, worker: Worker) -> tuple[Financials, list[Path]]:
        drawn = path.parent if self.show else None
        if self.ask:
            financials = self.extractor(path, self.ask)
            return financials, draw_pages(path, financials, drawn) if drawn else []
        arguments = path, drawn, self.extractor
        data = worker.call(confined.financials, *arguments, timeout=confined.TIMEOUT)
        return Financials.from_dict(data), list(map(Path, data["pictures"]))

    def _keep(self, picture: Path, stem: str) -> Path:
        assert self.show
        return Path(shutil.move(picture, self.show / f"{stem}-{picture.name.rpartition('-')[2]}"))

    def _check_cancelled(self) -> None:
        if self.cancel.is_set():
            raise GaiaError("Stopped.")


def _copy(file: File, folder: Path) -> Path:
    """Into the one folder that the child may read."""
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
