"""Which changes a run can resume after. They are recorded in run.json, and the rest are refused."""

from collections.abc import Collection
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from eval.base.provenance import timestamp
from eval.base.settings import chosen, defaults

Info = dict[str, Any]
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
# The parts of run.json that are updated when a run resumes with a change.
_FOLLOWS = ("model", "provider", "config", "fingerprint", "task_set", "own_prompt", "chosen")
_WITHOUT_VALUES = {
    "prompt": "the prompt's text has changed",
    "agent_files": "your agent's code has changed",
    "agent_helpers": "code that your agent calls has changed",
    "extra_body": "extra_body has changed",
    "tool_files": "your tools' code has changed",
}


def changes(stored: Info, now: Info) -> dict[str, str]:
    """Describe each changed setting that affects answers. A new one counts only if it is set."""
    old, new = stored.get("fingerprint", {}), now["fingerprint"]
    return {
        key: _WITHOUT_VALUES.get(key, f"{key} was {old.get(key)!r} and is now {value!r}")
        for key, value in new.items()
        if (key in old or key in now.get("chosen", ())) and old.get(key) != value
    }


def is_harmless(key: str, stored: Info, now: Info, *, same_tasks: bool) -> bool:
    """Whether the user still asks for the same run, although `key` has changed."""
    before, after = stored.get("fingerprint", {}).get(key), now["fingerprint"][key]
    if key == "base_url":
        return _server(before) == _server(after)
    if key == "task_set":
        both_files = all(str(name).startswith("local:") for name in (before, after))
        return both_files and same_tasks and stored.get("task_set_size") == now["task_set_size"]
    if key == "prompt":  # Harmless if only the built-in text has changed.
        if "own_prompt" in stored:
            return bool(stored["own_prompt"] == now.get("own_prompt"))
        return _prompt_name(stored) == _prompt_name(now)
    # A changed default is harmless. A run of the first release does not list its chosen settings.
    set_by_user = {*stored.get("chosen", chosen(stored.get("config", {}))), *now.get("chosen", ())}
    return "chosen" in now and key in defaults() and key not in {*set_by_user, "model"}


def resumed(stored: Info, now: Info, changed: Collection[str], finished: int) -> Info:
    """Return the new content of run.json. `finished` is how many tasks have their result."""
    info = dict(stored)
    if now.get("model") != stored.get("model") and changed:
        earlier = stored.get("earlier_prices", {})
        info["earlier_prices"] = earlier | {stored.get("model"): stored.get("prices")}
        info["prices"] = None
    if changed:
        time = timestamp()
        notes = [{"time": time, "finished": finished, "change": text} for text in changed]
        info |= {key: now[key] for key in _FOLLOWS if key in now}
        info |= {key: now.get(key) for key in ("agent", "sandbox") if info.get(key) != now.get(key)}
        info["changes"] = [*stored.get("changes", []), *notes]
    return info | ({"prices": now["prices"]} if now.get("prices") else {})


def _server(url: str | None) -> tuple[str | None, str]:
    """The address without its port and its `/v1`."""
    parts = urlsplit(url or "")
    host = "localhost" if parts.hostname in _THIS_COMPUTER else parts.hostname
    return host, parts.path.rstrip("/").removesuffix("/v1")


def _prompt_name(info: Info) -> str:
    return PurePath(info.get("config", {}).get("prompt") or "").name
