"""A file of settings can name several variants, and how often to run each."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.base.errors import InputError
from tools.base.settings import read_settings

logger = logging.getLogger(__name__)

MAX_REPEATS = 100


@dataclass(frozen=True)
class Sweep:
    """The settings of each variant, by its name. A plain file has one variant, with no name."""

    variants: dict[str, dict[str, Any]]
    repeats: int = 1

    @property
    def is_plain(self) -> bool:
        return "" in self.variants

    def runs(self, out: Path) -> list[tuple[str, int, Path]]:
        """List each run's variant, repeat and folder.

        Every variant runs once before any is repeated, so that a paused sweep can be compared.
        """
        if self.is_plain:
            return [("", 1, out)]
        repeats = range(1, self.repeats + 1)
        return [(name, n, out / f"{name}-{n}") for n in repeats for name in self.variants]

    def labels(self, name: str, repeat: int) -> dict[str, Any]:
        """What run.json says of a run's place in the sweep."""
        position = list(self.variants).index(name) + 1
        return {} if self.is_plain else {"variant": name, "position": position, "repeat": repeat}


def read_sweep(file: Path | None, **flags: Any) -> Sweep:
    """A variant's settings override the shared ones, and flags that are not None override both."""
    shared = read_settings(file) if file else {}
    flags = {name: value for name, value in flags.items() if value is not None}
    if not file or not shared.keys() & {"variants", "repeats"}:
        return Sweep({"": shared | flags | (_code_beside(file, shared, flags) if file else {})})

    repeats, named = str(shared.pop("repeats", 1)), shared.pop("variants", {"default": {}})
    if not repeats.isdecimal() or not 1 <= int(repeats) <= MAX_REPEATS:
        raise InputError(f"{file}: repeats must be a whole number from 1 to {MAX_REPEATS}.")
    if not named or not isinstance(named, dict):
        raise InputError(f"{file}: variants must hold names, each with its settings below it.")
    _check_names(file, list(named))
    variants: dict[str, dict[str, Any]] = {}
    for name, own in named.items():
        own = own or {}
        if not isinstance(own, dict):
            raise InputError(f"{file}: variant {name} must hold lines of the form `name: value`.")
        for flag in own.keys() & flags.keys():
            logger.warning("--%s overrides the value in variant %s.", flag.replace("_", "-"), name)
        settings = shared | own | flags
        if (beside := file.parent / str(settings.get("prompt"))).is_file():
            settings["prompt"] = str(beside)
        variants[name] = settings | _code_beside(file, settings, flags)
    return Sweep(variants, int(repeats))


def _code_beside(file: Path, settings: dict[str, Any], flags: dict[str, Any]) -> dict[str, str]:
    """The settings that name a Python file beside `file`, with that file's path."""
    named = {key: str(settings.get(key)) for key in ("agent", "scorer") if key not in flags}
    return {
        key: str(file.parent / text)
        for key, text in named.items()
        if (file.parent / text.rpartition(":")[0]).is_file()
    }


def _check_names(file: Path, names: list[str]) -> None:
    for number, name in enumerate(names):
        if not re.fullmatch(r"\w[\w .+=-]{0,79}", name):
            raise InputError(f"{file}: {name!r} cannot name a folder. Use letters, digits and -.")
        if name.casefold() in map(str.casefold, names[:number]):
            raise InputError(f"{file}: two variants would share the folder {name}.")
