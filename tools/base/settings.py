"""Read YAML files: the user's settings, and the data that the packages ship."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from tools.base.errors import InputError
from tools.base.text import read_text

T = TypeVar("T")


@cache
def package_data(module_file: str, name: str) -> Any:
    """The YAML file `name` in the folder of the module whose `__file__` is given."""
    text = Path(module_file).with_name(name).read_text(encoding="utf-8")
    return yaml.load(text, yaml.CSafeLoader)


def read_settings(path: Path) -> dict[str, Any]:
    """Read a user's YAML file of `name: value` lines."""
    data = _parse(path) or {}
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold lines of the form `name: value`.")
    return {str(name): value for name, value in data.items()}


def read_yaml(path: Path, shape: TypeAdapter[T]) -> T:
    """Read a user's YAML file, and validate it against `shape`."""
    try:
        return shape.validate_python(_parse(path))
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}.") from None


def explain(error: ValidationError) -> str:
    """Pydantic's errors on one line."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the file'}: "
        + ("no such name" if problem["type"] == "extra_forbidden" else problem["msg"])
        for problem in error.errors()
    )


def _parse(path: Path) -> Any:
    try:
        return yaml.safe_load(read_text(path))
    except yaml.MarkedYAMLError as error:
        # The parser's own message quotes the line, which may hold an API key.
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(f"{path}, line {line}, is not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
