"""Describe an agent for run.json, without any secrets."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from agent import AgentConfig, GaiaAgent
from agent.core.usage import LONG
from agent.models.base.info import Prices, info_of
from agent.models.choose import Roles
from agent.prompts import own_keys
from eval.base.settings import chosen
from eval.base.user_code import UserCode
from tools.base.errors import InputError
from tools.base.record import digest
from tools.sandbox.confine import sandbox_level

Info = dict[str, Any]


def describe_agent(agent: GaiaAgent) -> Info:
    config = agent.config
    settled = {
        "model": agent.model.model_id,
        "prompt": hashlib.sha256(agent.prompt.model_dump_json().encode()).hexdigest()[:12],
        "max_steps": agent.max_steps,
        "tool_files": _digest_of_tools(config),
    }
    return {
        **describe_model(agent.model, config, agent.roles),
        **describe_settings(config),
        "sandbox": sandbox_level(),
        "own_prompt": config.prompt and digest(own_keys(config.prompt)),
        "fingerprint": config.decisive() | settled,
        "prompt": agent.prompt.model_dump(mode="json"),
    }


def describe_model(model: Any, config: AgentConfig, roles: Roles | None = None) -> Info:
    """Return run.json's `model`, `provider` and `prices`, with those of the models in `roles`."""
    info = info_of(model, config)
    prices = _named(info.prices, "")
    if roles and prices:
        for role in config.roles():
            prices |= _named(roles.prices(role), f"{role}_")
    return {
        "model": model.model_id,
        "provider": info.provider or getattr(model, "route", None),
        "prices": prices or None,
    }


def _named(prices: Prices | None, prefix: str) -> dict[str, float]:
    known = dict(vars(prices)) if prices else {}
    long = _named(tier[1], f"{prefix}{LONG}_") if (tier := known.pop("long", None)) else {}
    return {f"{prefix}{name}": price for name, price in known.items() if price is not None} | long


def describe_settings(config: AgentConfig) -> Info:
    public = config.public()
    return {"kind": "gaia", "config": public, "chosen": chosen(public)}


def _digest_of_tools(config: AgentConfig) -> str | None:
    """Return a digest of the user's tool files and of the scripts that start MCP servers."""
    names = []
    for entry in config.tools:
        if isinstance(entry, str):
            names.append(entry if ":" in entry else ":".join(entry.rsplit(".", 1)))
        else:
            names += [f"{arg}:main" for arg in entry.args if Path(arg).suffix == ".py"]
    digests = []
    for name in names:
        # An MCP server's script may be in a folder that only the server knows.
        with suppress(InputError):
            if (code := UserCode.find(name)).file:
                digests.append(code.digest())
    return digest(digests) if digests else None
