"""The set-up checks, for `doctor` and the page. Each uses the real service or library.

None of them downloads a model.
"""

import importlib
import importlib.util
import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import httpx2
from huggingface_hub import whoami
from huggingface_hub.errors import HfHubHTTPError

from agent import AgentConfig, GaiaAgent
from agent.models.choose import choose_model, embedded_source, hosted_default
from agent.models.embedded import local, weights
from agent.models.human import HumanModel
from agent.models.messages import message
from agent.models.remote.server import hub_token
from agent.toolbox.builtin import BuiltinTool
from agent.toolbox.user_tools import load_tools
from agent.toolbox.web import open_web
from eval.external.agent import ExternalAgent
from eval.tasks.hub import TOKENS_URL, HubDataset
from tools import GaiaError
from tools.base.errors import InputError, install_extra
from tools.base.workspace import Workspace
from tools.sandbox.confine import sandbox_level
from tools.sandbox.executor import SandboxExecutor
from tools.web.browser.find import INSTALL, OFF, find_browser
from tools.web.http.errors import WebError
from tools.web.search.search import Search

logger = logging.getLogger(__name__)

_QUERY = "Eddystone lighthouse"
_FREE_KEY = (
    "Check the network and HTTPS_PROXY, or get a free key at https://app.tavily.com "
    "(1,000 searches a month, with no card) and set TAVILY_API_KEY."
)


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "problem"]
    text: str
    fix: str = ""

    @classmethod
    def of(cls, error: GaiaError) -> "Finding":
        return cls("problem", error.problem, error.next_step or "Correct that, and check again.")


Check = Callable[[AgentConfig], Finding]


def examine(config: AgentConfig) -> Iterator[tuple[str, Finding]]:
    """Run every check, and yield its name and its finding."""
    with_secrets = [name for name, secret in config.search_secrets().items() if secret]
    checks: dict[str, Check] = {
        "Model": check_model,
        "Token": _token,
        "GAIA dataset": _dataset,
        **{name.title(): partial(_service, name) for name in with_secrets},
        "Search": check_search,
        "Contact": _contact,
        "Browser": check_browser,
        "Sandbox": check_sandbox,
        "OCR": partial(_library, ["rapidocr", "onnxruntime", "cv2"]),
        "Speech": partial(_library, ["faster_whisper"]),
        "Dask": partial(_extra, "dask", "distributed", "runs with --scheduler"),
        "Azure Blob": partial(_extra, "azure", "adlfs", "az:// addresses"),
        **({"Your tools": _own_tools} if config.tools else {}),
    }
    for name, check in checks.items():
        yield name, run_check(check, config)


def run_check(check: Check, config: AgentConfig) -> Finding:
    """Run `check` with short timeouts and no cache. An error becomes its finding."""
    quick = {"retry_deadline": 0, "request_timeout": 60, "web_timeout": 15, "web_cache_days": 0}
    try:
        return check(config.model_copy(update=quick))
    except GaiaError as error:
        return Finding.of(error)


def check_agent(config: AgentConfig) -> Finding:
    agent = ExternalAgent(config)
    agent.close()
    return Finding("ok", f"It loads, and runs with your rights. {agent.usage}")


def check_model(config: AgentConfig) -> Finding:
    source = embedded_source(config)
    if source is None and not (config.model or config.base_url or hosted_default(config)):
        source = ""  # The token cannot pay for the hosted default.
    if source is not None:
        local.runtime()
        names = [source] if source else [weights.DEFAULT, weights.FALLBACK]
        downloaded = [name for name in names if not weights.needs_download(name)]
        if not downloaded:
            text = f"The embedded model {names[0]} is not downloaded yet."
            return Finding("note", text, "The first question downloads it.")
        config = config.model_copy(update={"model": f"local:{downloaded[0]}"})
    model = choose_model(config)
    if isinstance(model, HumanModel):
        return Finding("ok", "You write the replies at the terminal.")
    others = (own for role in config.roles() if (own := config.for_role(role)))
    models = [model, *(choose_model(own) for own in others if embedded_source(own) is None)]
    for asked in models:
        asked.generate([message("user", "Hi")], max_tokens=16)  # Some refuse a lower limit.
    return Finding("ok", " ".join(f"{asked} answers." for asked in models))


def _token(config: AgentConfig) -> Finding:
    if not (token := hub_token(config)):
        fix = f"For hosted models and GAIA, make one at {TOKENS_URL} and run `hf auth login`."
        return Finding("note", "There is no Hugging Face token.", fix)
    try:
        return Finding("ok", f"It belongs to {whoami(token)['name']}.")
    except (httpx2.HTTPError, OSError) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403):
            return Finding("problem", "The Hub refuses it.", f"Make a new one at {TOKENS_URL}.")
        return Finding("problem", "The Hub did not answer.", "Check the network and HTTPS_PROXY.")


def _dataset(config: AgentConfig) -> Finding:
    if not (token := hub_token(config)):
        fix = "`eval gaia` and the course's attachments need one. The sample does not."
        return Finding("note", "It cannot be read without a token.", fix)
    with tempfile.TemporaryDirectory() as empty_cache:
        HubDataset(token, cache=Path(empty_cache)).fetch("2023/validation/metadata.parquet")
    return Finding("ok", "Your account may read it.")


def _service(name: str, config: AgentConfig) -> Finding:
    fix = f"Check {name.upper()}_API_KEY, and the account's credit."
    if name == "searxng":
        fix = "Check searxng_url, and that the server has json in its search.formats."
    try:
        Search(open_web(config), {name: config.search_secrets()[name]}, pauses={}).hits(_QUERY)
    except WebError as error:
        return Finding("problem", str(error), fix)
    return Finding("ok", "It finds pages.")


def check_search(config: AgentConfig) -> Finding:
    search = Search(open_web(config), config.search_secrets(), pauses={})
    try:
        search.hits(_QUERY)
    except WebError as error:
        return Finding("problem", f"No search service works. {error}", _FREE_KEY)
    if search.has_failed:
        return Finding("note", "Of the search services, only Wikipedia's works.", _FREE_KEY)
    return Finding("ok", f"{' and '.join(sorted(search.providers))} gave hits.")


def require_search(agent: GaiaAgent | ExternalAgent) -> None:
    """Raise if the agent relies on the built-in search, and no service works."""
    if not isinstance(agent, GaiaAgent):
        return
    if not isinstance(agent.tools.get("web_search", agent.tools.get("look_up")), BuiltinTool):
        return  # The user has disabled these tools, or has a search of their own.
    finding = run_check(check_search, agent.config)
    if finding.status == "problem":
        without = "To run without search, set disabled_tools to web_search,look_up."
        raise InputError(f"{finding.text} No model was asked.", f"{finding.fix} {without}")
    if finding.status == "note":
        logger.warning("%s %s", finding.text, finding.fix)


def _contact(config: AgentConfig) -> Finding:
    if config.contact:
        return Finding("ok", "Sites are told how to reach you.")
    text = "Without one, Wikipedia allows only 10 requests a minute."
    return Finding("note", text, "Set GAIA_AGENT_CONTACT to your email address.")


def check_browser(config: AgentConfig) -> Finding:
    from tools.web.browser.chromium import shared_chromium

    if (config.browser or "").lower() == OFF:
        return Finding("ok", "It is turned off.")
    install = f"Run `{INSTALL}`."
    if not (path := find_browser(config.browser)):
        if config.browser:
            fix = "Set browser to the program of Chrome, Edge or Chromium, or leave it unset."
            return Finding("problem", f"There is no program {config.browser}.", fix)
        return Finding("note", "None was found, so pages that need scripts stay empty.", install)
    chromium = shared_chromium(path)
    try:
        chromium.try_starting()
    except WebError as error:
        return Finding("problem", error.problem, install)
    return Finding("ok", f"{path} starts, in {chromium.sandbox} sandbox.")


def check_sandbox(config: AgentConfig) -> Finding:
    with closing(Workspace()) as workspace:
        executor = SandboxExecutor(workspace, config.step_timeout, lambda: None)
        try:
            executor("import pandas")
        finally:
            executor.cleanup()
    if (level := sandbox_level()) in ("full", "macos"):
        return Finding("ok", f"Generated code runs confined, at level {level}.")
    fix = "Use Linux 6.2 or newer with libseccomp2, or a virtual machine. See docs/security.md."
    return Finding("problem", f"Generated code runs, but only at level {level}.", fix)


def _library(modules: list[str], config: AgentConfig) -> Finding:
    try:
        for module in modules:
            importlib.import_module(module)
    except (ImportError, OSError) as error:
        fix = "Install gaia-agent again. On Linux, also install what its packages.txt lists."
        return Finding("problem", f"{module} cannot be loaded: {error}", fix)
    return Finding("ok", f"{modules[0]} loads.")


def _extra(extra: str, module: str, purpose: str, config: AgentConfig) -> Finding:
    if importlib.util.find_spec(module):
        return Finding("ok", "It is installed.")
    return Finding(
        "note", f"It is not installed, and only {purpose} need it.", install_extra(extra, module)
    )


def _own_tools(config: AgentConfig) -> Finding:
    with ExitStack() as connections:
        names = [tool.name for tool in load_tools(config.tools, connections)]
    return Finding("ok", f"Loaded: {', '.join(names)}.")
