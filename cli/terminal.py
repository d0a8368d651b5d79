"""Messages for people go to stderr, so that stdout holds only the result."""

import logging
import re
import sys


def printable(text: str) -> str:
    """Models and files can hold escape sequences, which a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))  # Through the current stderr, which a progress bar replaces.


def show_logs() -> None:
    for package in ("agent", "eval", "tools"):
        logging.getLogger(package).handlers = [_Handler(logging.WARNING)]
