"""What the agent can do besides running code. Each tool also works on its own."""

import importlib
from typing import TYPE_CHECKING, Any

from tools.base.errors import GaiaError, InputError
from tools.files.read import read_file

if TYPE_CHECKING:
    from tools.finance.all_tables import extract_tables
    from tools.finance.extract import extract_financials

__all__ = ["GaiaError", "InputError", "extract_financials", "extract_tables", "read_file"]


def __getattr__(name: str) -> Any:
    """Import the finance tools, and their PDF libraries, only on first use."""
    if module := {"extract_financials": "extract", "extract_tables": "all_tables"}.get(name):
        return getattr(importlib.import_module(f"tools.finance.{module}"), name)
    raise AttributeError(f"module 'tools' has no attribute {name!r}")
