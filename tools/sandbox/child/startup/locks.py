"""Let `multiprocessing` work in the Linux sandbox. It is loaded by its path.

The standard locks are files in /dev/shm. The sandbox may not use that folder, because other
programs keep their data in it. These locks are in anonymous memory, which only forks share.
"""

import _multiprocessing
import mmap
import os
from typing import Any

MAX_CPUS = 8  # A pool starts one process per CPU, and the sandbox limits processes and memory.


class SemLock(_multiprocessing.SemLock):  # type: ignore[misc, name-defined, unused-ignore]
    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        # "spawn" and joblib open a lock by its name. After this error, joblib uses one process.
        if not (unlink and name.startswith("/mp-")):
            raise PermissionError("Only multiprocessing.get_context('fork') works in the sandbox.")
        import ctypes

        memory = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value):
            raise ValueError(f"A semaphore cannot start at {value}.")
        lock = cls._rebuild(address, kind, maxvalue, None)
        lock.memory = memory  # The memory must last as long as the lock.
        return lock


_cpus = min(os.cpu_count() or 1, MAX_CPUS)
vars(_multiprocessing)["SemLock"] = SemLock
vars(os).update(
    {name: lambda: _cpus for name in vars(os).keys() & {"cpu_count", "process_cpu_count"}}
)
