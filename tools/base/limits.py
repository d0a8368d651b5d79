"""How large a file may be. Each limit is far above real use, and is checked before the work."""

from tools.base.errors import InputError

MAX_SIDE = 1568  # A picture's longest side in pixels. Providers scale larger ones down anyway.
MAX_BYTES = 2**30
MAX_TEXT_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_MEMBERS = 10_000
MAX_NESTING = 4
MAX_PAGES = 10_000
MAX_PIXELS = 150_000_000
MAX_CELLS = 10_000_000
MAX_CSV_CELLS = 20_000_000
MAX_SECONDS = 6 * 3600

# OCR takes seconds a picture, so one call reads this many and says how to get the rest.
PICTURES_PER_CALL = 4


def check(name: str, amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"{name} is past the limit of {limit:,} {what}.")
