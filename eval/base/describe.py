"""Describe an agent for run.json, without any secrets."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from agent import AgentConfig, GaiaAgent
from agent.models.base.info import info_of
from agent.prompts import own_keys
from eval.base.user_code import UserCode
from eval.external.agent import ExternalAgent
from eval.store import resume
from tools.base.errors import InputError
from tools.base.record import digest
from tools.sandbox.confine import sandbox_level

Info = dict[str, Any]
# The harness applies these to any agent. Another setting counts only if the user has set it.
_OF_ANY_AGENT = ("time_limit", "postprocess", "format_pass", "format_model", "format_base_url")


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
        **_settings(config),
        "sandbox": sandbox_level(),
        "own_prompt": config.prompt and digest(own_keys(config.prompt)),
        "fingerprint": config.decisive() | settled,
        "prompt": agent.prompt.model_dump(mode="json"),
    }


def describe_external(agent: ExternalAgent) -> Info:
    """Describe someone else's agent for run.json.

    Its `agent.guarded` says whether generated code ran in our sandbox, with our web tools.
    """
    config, own = agent.config, {"agent": agent.name, "agent_files": agent.digest}
    if not (info := agent.ours):
        info = _settings(config) | describe_model(agent.model, config, agent.format_model)
        counted = {*_OF_ANY_AGENT, *info["chosen"]}
        settings = {name: value for name, value in config.decisive().items() if name in counted}
        settled = {"model": agent.model.model_id, "leak_guard": False}
        info |= {"sandbox": "none", "fingerprint": settings | settled}
    return info | {
        "agent": {"name": agent.name, "guarded": bool(agent.ours)},
        "config": info["config"] | {"agent": agent.name},
        "chosen": sorted({*info["chosen"], "agent"}),
        "fingerprint": info["fingerprint"] | own,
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


def _settings(config: AgentConfig) -> Info:
    public = config.public()
    return {"kind": "gaia", "config": public, "chosen": resume.chosen(public)}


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
