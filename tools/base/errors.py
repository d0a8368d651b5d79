"""Failures that are expected. Their messages name the cause and the next step."""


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


def install_extra(name: str) -> str:
    """How to install an extra. The project is not on PyPI, so the command names its folder."""
    return f'In the project\'s folder, run `pip install -e ".[{name}]"`.'


def root_cause(error: BaseException) -> BaseException:
    """The first error of a chain. HTTP clients wrap the useful one in several others."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
