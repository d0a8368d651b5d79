"""A run folder as one file, to take away and to bring back."""

import re
import shutil
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

from filelock import FileLock, Timeout

from eval.budget import cost_of
from eval.run_folder import is_run, read_run, read_submissions
from tools import GaiaError, InputError

MAX_FILES = 5_000
MAX_BYTES = 50_000_000
# Nothing else is packed or unpacked, so no name in a zip can lead out of the folder.
_PART = re.compile(r"run\.json|(tasks|results|submissions)\.jsonl|traces/[\w-]+\.\d+\.json")
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


def pack(folder: Path, target: Path | None = None) -> Path:
    """Without a `target`, the zip is put beside the folder."""
    if not is_run(folder):
        raise InputError("There is no run yet.")
    target = target or folder.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            if _PART.fullmatch(name := path.relative_to(folder).as_posix()):
                archive.write(path, name)
    return target


def unpack(file: Path, folder: Path, *, keep: bool) -> None:
    """Put the run in `file` in place of `folder`, once it is known to be sound. See `clear`."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _extract(file, Path(scratch))
            run = read_run(Path(scratch))
            read_submissions(run.folder)
            cost_of(run.attempts, run.info)
        except (*_BROKEN_ZIP, ValueError, LookupError, TypeError) as error:
            reason = str(error).replace(scratch, file.name) if isinstance(error, GaiaError) else ""
            raise InputError(reason or f"{file.name} is not the zip of a run.") from error
        if (run.kind, run.info.get("task_set")) != ("gaia", "course"):
            raise InputError(f"{file.name} holds a run, but not of the course's questions.")
        clear(folder, keep=keep)
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def replaced(folder: Path) -> Path:
    """Where the zip of the last run that was cleared away is, if there has been one."""
    return folder.with_name(f"{folder.name}-before.zip")


def clear(folder: Path, *, keep: bool) -> None:
    """Make room for another run, and leave the one that was there in `replaced`.

    With `keep`, its folder is renamed rather than removed.
    """
    if not is_run(folder):
        return
    try:
        with FileLock(folder / ".lock", blocking=False):
            pack(folder, replaced(folder))
    except Timeout:
        raise InputError(f"Another program is writing {folder}. Wait for it.") from None
    if keep:
        folder.rename(folder.with_name(f"{folder.name}-until-{time.time_ns() // 10**6}"))
    else:
        shutil.rmtree(folder)


def _extract(file: Path, folder: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
            raise InputError(
                f"{file.name} holds over {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB."
            )
        # Safari unpacks a download, and zipping it again puts a folder around it.
        names = [member.filename.replace("\\", "/") for member in members]
        top = min((name for name in names if Path(name).name == "run.json"), key=len, default="")
        (folder / "traces").mkdir()
        for member, name in zip(members, names, strict=True):
            if _PART.fullmatch(part := name.removeprefix(top.removesuffix("run.json"))):
                with archive.open(member) as source:
                    (folder / part).write_bytes(source.read(member.file_size))
