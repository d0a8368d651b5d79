"""The user's own scorer: a function of the answer and the reference, which returns 0 to 1."""

import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from eval.base.user_code import UserCode, digest_of_object
from eval.store.stored_run import StoredTask
from eval.store.verdicts import Kind
from tools.base.errors import InputError

_OPTIONAL = ("question", "columns")


class FunctionScorer:
    """Runs the user's function in this process, with `question` and `columns` if it takes them."""

    kind: Kind = "function"

    def __init__(self, function: str | Callable[..., Any]) -> None:
        if isinstance(function, str):
            code = UserCode.find(function)
            self.name, self.version, function = str(code), code.digest(), _load(code)
        else:
            self.name = getattr(function, "__name__", type(function).__name__)
            self.version = digest_of_object(function)
        self.version += self.name  # One file can hold several scorers.
        self.info: dict[str, Any] = {}
        try:
            signature = inspect.signature(function)
            self._wanted = [name for name in _OPTIONAL if name in signature.parameters]
            signature.bind("answer", "reference", **dict.fromkeys(self._wanted))
        except (TypeError, ValueError):
            raise InputError(
                f"The scorer {self.name} must be a function of (answer, reference).",
                "It may also take `question` and `columns`, after those.",
            ) from None
        self._function = function

    def __call__(self, task: StoredTask, answer: str) -> dict[str, Any]:
        extra = {name: getattr(task, name) for name in self._wanted}
        try:
            value = self._function(answer, task.reference, **extra)
        except (Exception, SystemExit) as error:  # The user's code may raise anything.
            return {"error": f"{type(error).__name__}: {error}"}
        dimensions = getattr(value, "ndim", 0)
        if not hasattr(value, "__float__") or dimensions or not 0 <= value <= 1:
            return {"error": f"It returned {value!r:.80}, and not True, False or 0 to 1."}
        return {"score": float(value)}


def _load(code: UserCode) -> Callable[..., Any]:
    sys.path.extend(str(folder) for folder in code.folders if str(folder) not in sys.path)
    try:
        found: Any
        if code.file and "." not in code.module:
            # Under another name, since the file may be called agent.py or tools.py.
            name = f"_scorer_in_{code.module}"
            spec: Any = importlib.util.spec_from_file_location(name, code.file)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            found = attrgetter(code.name)(module)
        else:
            found = pkgutil.resolve_name(f"{code.module}:{code.name}")
    except Exception as error:  # The user's code may raise anything.
        raise InputError(
            f"Cannot load the scorer {code}: {type(error).__name__}: {error}"
        ) from error
    return found  # type: ignore[no-any-return]
