"""What the agent can do besides running code. Each tool also works on its own."""

from tools.base.errors import GaiaError, InputError
from tools.files.read import read_file

__all__ = ["GaiaError", "InputError", "read_file"]
