"""Hide keys and passwords in what is shown or stored. A server or a program may repeat them."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar, cast
from urllib.parse import quote

T = TypeVar("T")

MASK = "***"
_MIN_SECRET_CHARS = 3  # Hiding a header's value such as "1" would only garble the text.
_MIN_WORD_CHARS = 8  # In "Bearer abcd1234", the token is also hidden when it stands alone.


def mask_secrets(value: T, secrets: Iterable[str | None]) -> T:
    """A copy of a text, or of nested lists and dicts, with each secret replaced by `***`.

    A secret is also found as it is written in a URL or in JSON.
    """
    whole = [secret for secret in secrets if secret and len(secret) >= _MIN_SECRET_CHARS]
    words = [word for secret in whole for word in secret.split() if len(word) >= _MIN_WORD_CHARS]
    spellings = {
        spelling
        for secret in whole + words
        for spelling in (secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1])
    }
    # Longest first, or a secret that starts with another would leave its end showing.
    return cast(T, _masked(value, sorted(spellings, key=len, reverse=True)))


def _masked(value: Any, spellings: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, spellings) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, spellings) for item in value]
    if isinstance(value, str):
        for spelling in spellings:
            value = value.replace(spelling, MASK)
    return value
