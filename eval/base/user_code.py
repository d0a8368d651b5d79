"""The user's own code, named `FILE.py:NAME` or `module:NAME`, and the files that it imports.

The files are parsed here, and never run. An object from a notebook has no file, only a digest.
"""

import ast
import hashlib
import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from eval.base.provenance import OUR_PACKAGES, PROJECT
from tools.base.errors import InputError
from tools.base.record import digest

_OF_AN_AGENT = ("prompt_templates", "instructions", "max_steps", "planning_interval")
_NOT_OWN = ("smolagents.", "agent.")
_PROMPT_FILE = re.compile(r"(?i)[\w/. -]*prompt[\w/. -]*\.(ya?ml|txt|md|j2|jinja2?)")


@dataclass(frozen=True)
class UserCode:
    module: str
    name: str
    file: Path | None
    """None for a module that is installed, and is not in the working folder."""
    folders: Sequence[Path]
    """Where its imports are looked for. The first is the one that holds its module."""

    @classmethod
    def find(cls, text: str) -> "UserCode":
        place, _, name = text.strip().rpartition(":")
        is_file = place.lower().endswith(".py")
        dotted = [*name.split("."), *([] if is_file else place.split("."))]
        if not all(map(str.isidentifier, dotted)):
            raise InputError(
                f"{text} is not of the form FILE.py:NAME or module:NAME.",
                "Name the function or class too, as in agent.py:BasicAgent.",
            )
        if not is_file:
            return cls(place, name, _module_file([Path.cwd()], place), [Path.cwd()])
        file = Path(place).expanduser().resolve()
        if not file.is_file():
            raise InputError(f"There is no file {place}.")
        root = file.parent
        while (root / "__init__.py").is_file() and root.name.isidentifier():
            root = root.parent  # The file is in a package, and may use relative imports.
        module = _module_name(file, root)
        return cls(module, name, file, list(dict.fromkeys([root, file.parent, Path.cwd()])))

    def __str__(self) -> str:
        """Name the code without its folder, so that a run can resume after the folder has moved."""
        return f"{self.module.replace('.', '/') + '.py' if self.file else self.module}:{self.name}"

    def digest(self) -> str:
        """Return a digest of the file, the user's files it imports, and their prompt files."""
        contents = (b"\n".join(file.read_bytes().splitlines()) for file in self._scan.files)
        return digest(sorted(hashlib.sha256(content).hexdigest() for content in contents))

    def mentions(self, pattern: str) -> bool:
        """Whether a regular expression matches in the file, or in an own file that it imports."""
        return any(re.search(pattern.encode(), file.read_bytes()) for file in self._scan.files)

    def packages(self) -> dict[str, str]:
        """Map each of our package names to the folder to import it from: the user's or ours."""
        theirs, ours = self._scan.theirs, self._scan.ours
        if theirs and ours:
            raise InputError(
                f"{self} needs both your own {theirs[0]} and gaia-agent's packages ({ours[0]}). "
                "One program cannot have both, because they have the same names.",
                "To build on GaiaAgent, rename your agent.py and tools.py, for example to "
                "my_agent.py and my_tools.py.",
            )
        own = {name: _folder_with(self._scan.folders, name) for name in OUR_PACKAGES if not ours}
        return {name: str(own.get(name) or PROJECT) for name in OUR_PACKAGES}

    @cached_property
    def _scan(self) -> "_Scan":
        scan = _Scan([folder for folder in self.folders if folder.resolve() != PROJECT])
        if self.file:
            if _top(self.module) in OUR_PACKAGES and self.folders[0].resolve() != PROJECT:
                scan.theirs.append(self.file.name)
            scan.read(self.file, list(self.folders))
        return scan


def digest_of_object(given: Any) -> str:
    """Return a digest of a function's source or a class's methods.

    For a smolagents agent, its set-up and tools are included too.
    """
    parts = []
    if _is_smolagent(given):
        parts += [str(getattr(given, name, "")) for name in _OF_AN_AGENT] + sorted(given.tools)
    return digest([*parts, *map(_source, _functions_of(given))])


def digest_of_helpers(given: Any) -> str:
    """Return a digest of what `given` uses from its own module: functions, classes and PROMPTS."""
    nodes = getattr(getattr(given, "builder", None), "nodes", {}).values()  # Of a LangGraph graph.
    steps = [getattr(node.runnable, name, None) for node in nodes for name in ("func", "afunc")]
    found = [*_functions_of(given), *filter(inspect.isfunction, steps)]
    found = [function for function in found if not _is_installed(function)]
    texts = set()
    for function in found:  # The list grows while it is read.
        texts.add(source := _source(function))
        for name in function.__globals__.keys() & re.findall(r"\w+", source):
            value = function.__globals__[name]
            if isinstance(value, str) and name.isupper():
                texts.add(value)
            elif getattr(value, "__module__", None) == function.__module__:
                found += [helper for helper in _functions_of(value) if helper not in found]
    return digest(sorted(texts))


def _functions_of(given: Any) -> list[Any]:
    kind = given if inspect.isclass(given) else type(given)
    functions = [given] if inspect.isroutine(given) else [*vars(kind).values()]
    if _is_smolagent(given):
        functions += [tool.forward for tool in given.tools.values()]
    plain = (getattr(function, "__func__", function) for function in functions)
    return [
        f for f in plain if inspect.isfunction(f) and not str(f.__module__).startswith(_NOT_OWN)
    ]


def _is_installed(function: Any) -> bool:
    return "site-packages" in Path(function.__code__.co_filename).parts


def _is_smolagent(given: Any) -> bool:
    return hasattr(given, "prompt_templates") and not inspect.isclass(given)


def _source(function: Any) -> str:
    try:
        return inspect.getsource(function)
    except OSError:  # A function typed at Python's prompt has no source file.
        code = function.__code__
        constants = [value for value in code.co_consts if isinstance(value, str | int | float)]
        return repr([code.co_code, code.co_names, constants])


class _Scan:
    """Follows imports, and notes which refer to our packages and which to the user's."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.files: set[Path] = set()
        self.theirs: list[str] = []
        self.ours: list[str] = []

    def read(self, file: Path, folders: list[Path]) -> None:
        if file in self.files:
            return
        self.files.add(file)
        for node in _nodes(file):
            if isinstance(node, ast.Constant) and _PROMPT_FILE.fullmatch(str(node.value)[:200]):
                beside = (folder / str(node.value) for folder in (file.parent, *folders))
                self.files.update(filter(Path.is_file, beside))
            for module, name, level in _imports(node):
                if not level and _top(module) in OUR_PACKAGES and self._is_ours(file, module, name):
                    continue
                places = list(file.parents)[level - 1 : level] if level else folders
                parts = [part for part in (*module.split("."), name) if part]
                for count in range(0 if level else 1, len(parts) + 1):
                    if found := _module_file(places, ".".join(parts[:count]) or "__init__"):
                        self.read(found, folders)

    def _is_ours(self, file: Path, module: str, name: str) -> bool:
        """Whether an import refers to our package.

        The user's module of that name wins, unless only ours has what is imported.
        """
        folder = _folder_with(self.folders, _top(module))
        own = _module_file([folder], module) if folder else None
        is_itself = own == file and bool(name) and not _binds(file, name, imports=False)
        has_it = folder and _has(folder, module, name) and not is_itself
        if folder and (has_it or not _has(PROJECT, module, name)):
            self.theirs.append(f"{_top(module)}{'' if (folder / _top(module)).is_dir() else '.py'}")
            return False
        if _has(PROJECT, module, name):
            statement = f"from {module} import {name}" if name else f"import {module}"
            self.ours.append(f"{file.name} has `{statement}`")
        return True


def _imports(node: ast.AST) -> Iterator[tuple[str, str, int]]:
    """The module, the name that is taken from it if any, and how many dots come first."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, "", 0) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((node.module or "", alias.name.strip("*"), node.level) for alias in node.names)


def _has(folder: Path, module: str, name: str) -> bool:
    file = _module_file([folder], module)
    if not name:
        return bool(file) or folder.joinpath(*module.split(".")).is_dir()
    return bool(_module_file([folder], f"{module}.{name}") or (file and _binds(file, name)))


def _binds(file: Path, name: str, *, imports: bool = True) -> bool:
    for node in _nodes(file):
        if isinstance(node, ast.alias):
            is_bound = imports and (node.asname or node.name) in (name, "*")
        elif isinstance(node, ast.Name):
            is_bound = node.id == name and isinstance(node.ctx, ast.Store)
        else:
            is_bound = getattr(node, "name", None) == name
        if is_bound:
            return True
    return False


def _nodes(file: Path) -> list[ast.AST]:
    # The error is reported, with its line, when the file is imported.
    with suppress(SyntaxError, ValueError):
        return list(ast.walk(ast.parse(file.read_bytes())))
    return []


def _module_file(folders: Sequence[Path], module: str) -> Path | None:
    stems = (folder.joinpath(*module.split(".")) for folder in folders)
    files = (file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py")))
    return next(filter(Path.is_file, files), None)


def _folder_with(folders: Sequence[Path], name: str) -> Path | None:
    """Find the folder that holds the module or package `name`.

    A package may lack `__init__.py`, as `tools/` does in the course's first template.
    """
    for folder in folders:
        if (folder / f"{name}.py").is_file() or any((folder / name).glob("*.py")):
            return folder
    return None


def _module_name(file: Path, root: Path) -> str:
    parts = [*file.parent.relative_to(root).parts, file.stem.replace(".", "_")]
    return ".".join(parts).removesuffix(".__init__")


def _top(module: str) -> str:
    return module.partition(".")[0]
