"""The code that runs beside someone else's agent, in its process.

That process may run another Python (3.10 or later), in which `agent`, `tools` and `eval` are the
user's own modules. So these files import only the standard library and each other (relatively).
"""
