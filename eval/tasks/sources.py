"""Where tasks come from: the bundled sample, a task file, a folder in GAIA's layout, or the Hub."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.tasks.files import SUFFIXES, read_rows
from tools.base.errors import InputError

SAMPLE = Path(__file__).parent.with_name("sample")
_METADATA = ("metadata.parquet", "metadata.jsonl")


@dataclass(frozen=True)
class Origin:
    name: str
    """The name that is stored in run.json."""
    where: str
    """The name that error messages use."""
    rows: Iterable[tuple[str, dict[str, Any]]]
    find: Callable[[str, str | None], Path]
    """Takes a row's `file_name` and `file_path`, and returns the attachment's local path."""
    split: str
    revision: str | None = None
    files: Sequence[Path] = ()
    """The files and folders on this computer that hold the rows."""


def open_source(
    source: str | Path,
    split: str,
    revision: str | None,
    token: str | None,
    questions: Collection[str],
) -> Origin:
    """Open a source of tasks. `gaia` and `sample` are reserved, so write `./gaia` for a folder.

    `questions` are the names that the column of questions may have.
    """
    path = SAMPLE if source == "sample" else Path(source).expanduser()
    is_hub_id = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(source)) and not (
        isinstance(source, Path) or path.exists() or path.suffix.lower() in SUFFIXES
    )
    if source == "gaia" or is_hub_id:
        return _on_hub(str(source), split, revision, token)
    if revision:
        raise InputError(f"{source} is not on the Hub, so it has no revision.")
    file = _task_file(path, split)
    name = "sample" if source == "sample" else f"local:{path.resolve().name}"
    folder = file.parent.absolute()
    if file.name in _METADATA and folder.name in ("validation", "test"):
        split = folder.name  # `eval copy/2023/test` needs no --split.
    # GAIA's layout holds the same rows in several files.
    files = sorted(folder.glob("metadata*")) if file.name in _METADATA else [folder / file.name]
    rows = read_rows(file, questions)
    return Origin(name, str(file), rows, lambda name, _: folder / name, split, files=files)


def _on_hub(source: str, split: str, revision: str | None, token: str | None) -> Origin:
    # Import here, since the Hub's client takes a second to load and reading a run does not need it.
    from agent.core.config import AgentConfig
    from agent.models.remote.server import hub_token
    from eval.tasks.hub import GAIA, GAIA_REVISION, HubDataset

    name = GAIA if source == "gaia" else source
    revision = revision or (GAIA_REVISION if name == GAIA else None)
    dataset = HubDataset(token or hub_token(AgentConfig.load()), name, revision).pinned()
    rows = ((f"row {number}", row) for number, row in enumerate(dataset.rows(split), 1))
    folder = f"2023/{split}/" if dataset.config else ""
    return Origin(
        name="gaia" if name == GAIA else name,
        where=f"{name} ({split})",
        rows=rows,
        find=lambda file, path: dataset.fetch(path or folder + file),
        split=split,
        revision=dataset.revision,
        files=dataset.cached_rows(),
    )


def _task_file(path: Path, split: str) -> Path:
    if path.is_file():
        return path
    if not path.is_dir():
        raise InputError(
            f"There is no file or folder {path}. Give `gaia`, `sample`, a Hub dataset's id, "
            "a task file, or a folder in GAIA's layout."
        )
    folders = [path / "2023" / split, path / split]
    if split in ("validation", path.resolve().name):
        folders.append(path)
    for file in (folder / name for folder in folders for name in _METADATA):
        if file.is_file():
            return file
    raise InputError(
        f"{path} has no {split} split: 2023/{split}/ holds no {' or '.join(_METADATA)}."
    )
