"""Which code made a run, and when: the release, the commit and the main packages' versions."""

import json
import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path
from typing import Any

Info = dict[str, Any]
PROJECT = Path(__file__).resolve().parents[2]
OUR_PACKAGES = ("agent", "cli", "eval", "tools", "ui")
_SOURCE = (*OUR_PACKAGES, "app.py")
_PACKAGES = (
    "smolagents", "huggingface_hub", "requests", "ddgs", "pandas", "numpy", "pillow", "pypdfium2",
    "openpyxl", "faster-whisper", "xllamacpp", "playwright",
)  # fmt: skip
_KEYS = ("code", "packages", "prompt")


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def stamp() -> dict[str, str]:
    """Return the current release and time, for run.json."""
    try:
        release = version("gaia-agent")
    except PackageNotFoundError:  # A Space runs the files without installing them.
        release = "unknown"
    return {"version": release, "created": timestamp()}


@cache
def provenance() -> Info:
    """The `code` and `packages` of run.json."""
    packages = {"python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            packages[name] = version(name)
    return {"code": commit_of(PROJECT) or _installed_commit(), "packages": packages}


def commit_of(root: Path) -> Info | None:
    """Return the commit of `root`, and whether its code was modified.

    None unless `root` is itself a clone, since an installed copy may be inside another project's.
    """
    if not (root / ".git").exists():
        return None
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--", *_SOURCE]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    lines = done.stdout.decode(errors="replace").splitlines()
    commit = next((line.split()[-1] for line in lines if line.startswith("# branch.oid")), "")
    modified = any(not line.startswith("#") for line in lines)
    return {"commit": commit, "modified": modified} if commit.isalnum() else None


def _installed_commit() -> Info | None:
    """Return the commit that pip recorded for an install from Git. Later edits are not known."""
    try:
        origin = json.loads(distribution("gaia-agent").read_text("direct_url.json") or "{}")
        return {"commit": origin["vcs_info"]["commit_id"], "modified": None}
    except (PackageNotFoundError, ValueError, KeyError):
        return None


def resumed_with(stored: Info, now: Info, finished: int) -> Info:
    """Return what to add to run.json if a run resumes with other code, packages or prompt."""
    earlier, latest = stored.get("resumed_with", []), dict(stored)
    for note in earlier:
        latest |= note
    if not (new := {key: now[key] for key in _KEYS if key in now and now[key] != latest.get(key)}):
        return {}
    return {"resumed_with": [*earlier, {"time": timestamp(), "finished": finished, **new}]}
