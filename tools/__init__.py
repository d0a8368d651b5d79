"""What the agent can do besides running code. Each tool also works on its own."""

import importlib
from typing import TYPE_CHECKING, Any

from tools.base.errors import GaiaError, InputError
from tools.files.read import read_file

if TYPE_CHECKING:
    from tools.finance.extract import extract_financials, extract_tables

__all__ = ["GaiaError", "InputError", "extract_financials", "extract_tables", "read_file"]


def __getattr__(name: str) -> Any:
    """Import the finance tools, and their PDF libraries, only on first use."""
    if name in ("extract_financials", "extract_tables"):
        return getattr(importlib.import_module("tools.finance.extract"), name)
    raise AttributeError(f"module 'tools' has no attribute {name!r}")
