"""The child's side of `Worker`. It is started by its path."""

import gc
import importlib.util
import json
import os
import pickle
import sys
from pathlib import Path


def import_tools() -> None:
    """Import `tools` by its path, since the sandbox cannot list the folder that contains it."""
    spec = importlib.util.spec_from_file_location(
        "tools", Path(__file__).parents[2] / "__init__.py"
    )
    assert spec
    assert spec.loader
    sys.modules["tools"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["tools"])


def describe(error: Exception) -> dict[str, str]:
    from tools.base.errors import GaiaError, explain_failure

    known = error if isinstance(error, GaiaError) else explain_failure(error, "the file")
    return {"error": known.problem, "next_step": known.next_step, "type": type(known).__name__}


def main() -> None:
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # What a library prints must not be taken for a reply.
    gc.set_threshold(50_000)  # At the usual 700, a large table takes a quarter longer.
    while requests.peek(1):
        function, args = pickle.load(requests)
        try:
            reply = {"value": function(*args)}
        except Exception as error:
            reply = describe(error)
        print(json.dumps(reply), file=replies, flush=True)


import_tools()
if __name__ == "__main__":
    main()
