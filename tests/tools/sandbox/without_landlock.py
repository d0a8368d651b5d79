"""Run Python on a kernel that seems to lack Landlock, and with `--no-seccomp` seccomp too.

Usage: without_landlock.py [--no-seccomp] PROGRAM ARGUMENT...
"""

import ctypes
import errno
import os
import struct
import sys

PR_SET_SECCOMP = 22

seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
missing = 0x50000 | errno.ENOSYS
seccomp.seccomp_rule_add_array(rules, missing, 444, 0, None)
if sys.argv[1] == "--no-seccomp":
    del sys.argv[1]
    number = seccomp.seccomp_syscall_resolve_name
    seccomp.seccomp_rule_add_array(rules, missing, number(b"seccomp"), 0, None)
    first_is = struct.pack("IIQQ", 0, 4, PR_SET_SECCOMP, 0)
    seccomp.seccomp_rule_add_array(rules, missing, number(b"prctl"), 1, first_is)
assert seccomp.seccomp_load(rules) == 0
os.execv(sys.argv[1], sys.argv[1:])
