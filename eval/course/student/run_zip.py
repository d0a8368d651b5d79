"""Pack a run folder into a zip for download, and unpack an uploaded one."""

import glob
import re
import shutil
import time
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from eval.base.prices import cost_of
from eval.course.zips import BadZipError, unzip
from eval.store.records import mark_uploaded
from eval.store.run_folder import is_run, read_run, read_submissions
from tools import GaiaError, InputError
from tools.base.temporary import TemporaryFolder

MAX_FILES = 5_000
MAX_BYTES = 150_000_000
KEPT_ON_A_SPACE = 20
# Only the files that match this pattern are packed or unpacked.
_PART = re.compile(
    r"(run|reruns)\.json|(tasks|earlier_tasks|results|verdicts|submissions)\.jsonl"
    r"|traces/[\w-]+\.\d+\.json|records/[\w-][\w.-]*\.jsonl"
    r"|calls/[\w-]+\.jsonl|calls/shared/[0-9a-f]+\.(json|png|jpeg|gif|webp)"
)


def pack(folder: Path, target: Path | None = None) -> Path:
    """Zip the run, and return the zip's path. By default the zip is put beside the folder."""
    if not is_run(folder):
        raise InputError("There is no run yet.")
    target = target or folder.with_name(f"{folder.name}.zip")
    try:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.rglob("*")):
                if _PART.fullmatch(name := path.relative_to(folder).as_posix()):
                    with suppress(FileNotFoundError):  # A task's record is deleted when it ends.
                        archive.write(path, name)
    except OSError as error:
        target.unlink(missing_ok=True)
        raise GaiaError(f"Cannot write {target.name}: {error.strerror}.") from error
    return target


def unpack(file: Path, folder: Path, *, keep: bool) -> None:
    """Check the zipped run in `file`, then replace `folder` with it. For `keep`, see `clear`."""
    with TemporaryFolder() as scratch:
        try:
            unzip(file, scratch, _parts, max_files=MAX_FILES, max_bytes=MAX_BYTES)
            run = read_run(scratch)
            read_submissions(run.folder)
            cost_of(run.attempts, run.info)
        except InputError as error:
            if isinstance(error, BadZipError):
                raise InputError(f"{file.name} is not the zip of a run.") from error
            raise InputError(str(error).replace(str(scratch), file.name)) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{file.name} is not the zip of a run.") from error
        if not run.is_of_a_course:
            raise InputError(f"{file.name} holds a run, but not of the course's questions.")
        if not run.tasks:
            raise InputError(f"{file.name} holds no tasks, so it is not the zip of a whole run.")
        mark_uploaded(scratch)
        clear(folder, keep=keep)
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def earlier(folder: Path) -> list[Path]:
    """The zips of the runs that were cleared away, the newest first."""
    return sorted(folder.parent.glob(f"{glob.escape(folder.name)}-before*.zip"), key=_number)[::-1]


def clear(folder: Path, *, keep: bool) -> None:
    """Zip the current run, so that `earlier` lists it, and free `folder` for another run.

    With `keep`, the folder is renamed. Otherwise it is deleted, and so are the oldest zips.
    """
    if not is_run(folder):
        return
    number = max(map(_number, earlier(folder)), default=0) + 1
    try:
        with FileLock(folder / ".lock", blocking=False):
            pack(folder, folder.with_name(f"{folder.name}-before-{number}.zip"))
    except Timeout:
        raise InputError(f"Another program is writing {folder}. Wait for it.") from None
    if keep:
        folder.rename(folder.with_name(f"{folder.name}-until-{time.time_ns() // 10**6}"))
    else:
        shutil.rmtree(folder)
        for file in earlier(folder)[KEPT_ON_A_SPACE:]:
            file.unlink()


def _number(file: Path) -> int:
    last = file.stem.rpartition("-")[2]
    return int(last) if last.isdecimal() else 0


def _parts(paths: list[PurePosixPath]) -> dict[PurePosixPath, PurePosixPath]:
    """Map the run's files in a zip to their paths in the run folder.

    The zip may have an extra top folder, because Safari unpacks a download and users zip it again.
    """
    tops = [path.parent for path in paths if path.name == "run.json"]
    top = min(tops, key=lambda top: len(top.parts), default=PurePosixPath())
    inside = {path: path.relative_to(top) for path in paths if path.is_relative_to(top)}
    return {path: part for path, part in inside.items() if _PART.fullmatch(str(part))}
