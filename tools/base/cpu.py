"""How many threads a model should run. More threads than usable cores is many times slower."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil


def usable_cores(root: Path = Path("/")) -> int:
    """The physical cores, or fewer if this process's affinity or CPU quota allows fewer.

    A container, such as a Space, sees all of its host's cores and gets only a quota of their time.
    `root` is the folder that holds `proc` and `sys`.
    """
    counts: list[float] = [psutil.cpu_count(logical=False) or os.cpu_count() or 1, *_quotas(root)]
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none.
        counts.append(len(process.cpu_affinity()))
    return max(int(min(counts)), 1)


def _quotas(root: Path) -> Iterator[float]:
    """The quota, in cores, of each control group that this process is in or under."""
    try:
        memberships = (root / "proc/self/cgroup").read_text(encoding="utf-8").splitlines()
    except OSError:  # Only Linux has control groups.
        return
    for line in memberships:
        _, controllers, name = line.split(":", 2)
        if not controllers:  # Version 2.
            mount, files = root / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = PurePosixPath(name.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # With no quota, the file is missing or says "max".
                text = " ".join((mount / folder / file).read_text("utf-8") for file in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota / period
