"""What the agent can do besides running code. Each tool also works on its own."""

import importlib
from typing import TYPE_CHECKING, Any

from tools.base.errors import GaiaError, InputError

if TYPE_CHECKING:
    from tools.files.read import read_file
    from tools.finance.all_tables import extract_tables
    from tools.finance.extract import extract_financials

__all__ = ["GaiaError", "InputError", "extract_financials", "extract_tables", "read_file"]
_MODULES = {
    "read_file": "files.read",
    "extract_financials": "finance.extract",
    "extract_tables": "finance.all_tables",
}


def __getattr__(name: str) -> Any:
    """Import a tool, and its libraries, only on first use."""
    if module := _MODULES.get(name):
        return getattr(importlib.import_module(f"tools.{module}"), name)
    raise AttributeError(f"module 'tools' has no attribute {name!r}")
