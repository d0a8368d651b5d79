"""Make `random` and NumPy give the same numbers when a step is replayed.

`uuid` and `os.urandom` are left alone. The sandbox loads this file by its path.
"""

import os
import random
import secrets
import sys
from typing import Any

_source = random.Random()
_seed = random.Random.seed


def start(seed: str) -> None:
    """From now on, each generator that is given no seed takes one that follows from `seed`."""
    _source.seed(seed)
    random.Random.seed = _seed_from_source  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    random.seed()
    vars(secrets)["randbits"] = _source.getrandbits  # NumPy takes its seeds from this function.
    if numpy := sys.modules.get("numpy.random"):  # The fork server has imported it already.
        numpy.bit_generator.randbits = _source.getrandbits
        numpy.seed()
    if sys.platform != "win32":  # Each fork gets numbers of its own.
        os.register_at_fork(after_in_parent=next_seed, after_in_child=_branch)


def next_seed() -> str:
    return str(_source.getrandbits(128))


def _seed_from_source(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, next_seed() if a is None else a, version)


def _branch() -> None:
    _source.seed(next_seed())
    random.seed()
