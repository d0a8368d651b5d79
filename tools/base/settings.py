"""Read YAML files: the user's settings, and the data that the packages ship."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from tools.base.errors import InputError
from tools.base.text import read_text

T = TypeVar("T")

_TAG = "tag:yaml.org,2002:"
_TEXT = f"{_TAG}str"
_NUMBERS = {f"{_TAG}int", f"{_TAG}float"}
_OLD_TYPES = {f"{_TAG}timestamp", f"{_TAG}value"}  # A date and "=" are text in version 1.2.


@cache
def package_data(module_file: str, name: str) -> Any:
    """The YAML file `name` in the folder of the module whose `__file__` is given.

    PyYAML's parser in C is many times faster. A test checks that it reads these files as 1.2 does.
    """
    text = Path(module_file).with_name(name).read_text(encoding="utf-8")
    return yaml.load(text, yaml.CSafeLoader)


def read_settings(path: Path) -> dict[str, Any]:
    """Read a user's YAML file of `name: value` lines."""
    data = _parse(path, _OLD_TYPES) or {}
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold lines of the form `name: value`.")
    return data


def read_yaml(path: Path, shape: TypeAdapter[T]) -> T:
    """Read a user's YAML file, and validate it against `shape`.

    `shape` gets numbers as they are written, since 55.140 may not mean 55.14.
    """
    try:
        return shape.validate_python(_parse(path, _OLD_TYPES | _NUMBERS))
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}.") from None


def explain(error: ValidationError) -> str:
    """Pydantic's errors on one line."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the file'}: "
        + ("no such name" if problem["type"] == "extra_forbidden" else problem["msg"])
        for problem in error.errors()
    )


def _parse(path: Path, as_text: set[str]) -> Any:
    """Parse YAML 1.2, in which `no` is text and 010 is ten. PyYAML knows only version 1.1.

    Keys, and values with a tag in `as_text`, stay as they are written.
    """
    from ruamel.yaml import YAML, MappingNode  # Most commands read no such file.
    from ruamel.yaml.error import YAMLError

    parser, text = YAML(typ="safe", pure=True), read_text(path)
    try:
        root = parser.compose(text)
        waiting, seen = [root] if root else [], set()
        while waiting:
            if id(node := waiting.pop()) in seen:  # An alias names a node again.
                continue
            seen.add(id(node))
            if isinstance(node, MappingNode):
                _check_keys(path, [key for key, _ in node.value])
                waiting += [value for _, value in node.value]
            elif isinstance(node.value, list):
                waiting += node.value
            elif node.tag in as_text:
                node.tag = _TEXT
        return root and parser.constructor.construct_document(root)
    except InputError:
        raise
    except (YAMLError, ValueError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold an API key.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}," if mark else path
        problem = getattr(error, "problem", None) or getattr(error, "reason", "a value is misspelt")
        raise InputError(f"{place} is not valid YAML: {problem}") from None


def _check_keys(path: Path, keys: list[Any]) -> None:
    """Make each key of one mapping text, and refuse one that is repeated."""
    lines: dict[str, int] = {}
    for key in keys:
        line = key.start_mark.line + 1
        if not isinstance(key.value, str):
            raise InputError(f"{path}, line {line}: put text that starts with {{ or [ in quotes.")
        if key.value in lines:
            raise InputError(
                f"{path}, line {line}: {key.value} is already set on line {lines[key.value]}.",
                "Join the two, or delete one.",
            )
        lines[key.value] = line
        if key.value != "<<":  # This key merges in another mapping.
            key.tag = _TEXT
