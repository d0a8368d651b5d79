"""Describe an agent for run.json, without any secrets."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from agent import AgentConfig, GaiaAgent
from agent.models.base.info import info_of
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
        **describe_model(agent.model, config, agent.format_model),
        **describe_settings(config),
        "sandbox": sandbox_level(),
        "own_prompt": config.prompt and digest(own_keys(config.prompt)),
        "fingerprint": config.decisive() | settled,
        "prompt": agent.prompt.model_dump(mode="json"),
    }


def describe_model(model: Any, config: AgentConfig, format_model: Any = None) -> Info:
    """Return run.json's `model`, `provider` and `prices`. User-set prices override listed ones."""
    listing = info_of(model)
    prices = {
        "input": listing.input_price if config.input_price is None else config.input_price,
        "output": listing.output_price if config.output_price is None else config.output_price,
    }
    cached = listing.cached_price if config.input_price is None else None
    if (cached := cached if config.cached_price is None else config.cached_price) is not None:
        prices["cached"] = cached
    if format_model and (own := config.for_role("format")):
        listed = describe_model(format_model, own)["prices"] or {}
        prices |= {f"format_{name}": listed[name] for name in ("input", "output") if listed}
    return {
        "model": model.model_id,
        "provider": listing.provider or getattr(model, "route", None),
        "prices": None if None in prices.values() else prices,
    }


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
