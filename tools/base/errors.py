"""Failures that are expected. Their messages name the cause and the next step."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_TOOLS = Path(__file__).parents[1]
# Parsers reject bad data with these built-in types, or with types of their own.
_BAD_DATA = (OSError, EOFError, SyntaxError)
_OTHER_WAY = "Open the file with another library, or save it in another format."


class GaiaError(Exception):
    """The base of every error that this project raises on purpose.

    `problem` says what went wrong, and `next_step` what the user can do about it.
    """

    def __init__(self, problem: str = "", next_step: str = "") -> None:
        super().__init__(f"{problem}\n{next_step}" if next_step else problem)
        self.problem = problem
        self.next_step = next_step


class InputError(GaiaError, ValueError):
    """A file, a setting or an argument cannot be used as it is."""


class ReaderError(InputError):
    """A reader failed through a fault of its own. The file may be valid."""


class TimeUpError(GaiaError):
    """The time for a question has run out, so no tool may start or continue."""


class MediaModelError(GaiaError):
    """A model for speech or vision is needed, and is not available."""


def password_error(path: Path) -> InputError:
    return InputError(f"{path.name} is protected by a password.")


def install_extra(name: str, package: str) -> str:
    """How to install an extra. The project is not on PyPI, so only a clone can name it."""
    return f'Run `pip install {package}`, or `pip install -e ".[{name}]"` in a clone.'


def root_cause(error: BaseException) -> BaseException:
    """The first error of a chain. HTTP clients wrap the useful one in several others."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def explain_failure(error: Exception, name: str) -> InputError:
    """The error to raise when reading the file `name` ended in `error`.

    It says whether the file is damaged, or the reader has a bug.
    """
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError(f"{name} is too large to read in the memory allowed.")
    if isinstance(error, RecursionError):
        return InputError(f"{name} is nested too deeply to read.")
    is_built_in = type(error).__module__ == "builtins"
    if isinstance(error, OSError) and error.errno and is_built_in:
        return InputError(f"Cannot read {name}: {error.strerror}.")
    if isinstance(error, _BAD_DATA) or not is_built_in:
        return InputError(f"{name} is damaged: {str(error) or type(error).__name__}")
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    module = frame.f_globals.get("__name__", "")
    cause = f"{type(error).__name__}: {error}"
    if _is_library(Path(frame.f_code.co_filename)):
        return ReaderError(
            f"The library {module.partition('.')[0]} failed on {name} ({cause}). "
            "The file may be damaged, or may use a feature that the library lacks.",
            _OTHER_WAY,
        )
    return ReaderError(
        f"A bug in gaia-agent stopped it from reading {name} ({cause}, in {module}, line {line}).",
        f"{_OTHER_WAY} Please report the bug.",
    )


@contextmanager
def reported_in(failures: list[str], part: str) -> Iterator[None]:
    """Catch an error in one `part` of a file, and add a sentence about it to `failures`.

    Errors such as an exceeded limit are not caught, so they stop the whole file.
    """
    try:
        yield
    except (GaiaError, MemoryError, ImportError):
        raise
    except Exception as error:
        cause = explain_failure(error, "it").problem
        failures.append(f"({part} could not be read: {cause.rstrip('.')}.)")


def _is_library(file: Path) -> bool:
    in_python = file.is_relative_to(Path(traceback.__file__).parent)
    is_installed = in_python or not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return is_installed and not file.is_relative_to(_TOOLS)
