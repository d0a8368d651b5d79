"""The settings. Arguments override a YAML file, which overrides the environment and `.env`."""

import importlib.util
import json
import logging
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    SecretStr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_serializer,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from agent.core.tiers import TierName
from tools.base.errors import InputError
from tools.base.record import digest
from tools.base.settings import explain, read_settings
from tools.web.http.addresses import public_url

logger = logging.getLogger(__name__)

_PREFIX = "GAIA_AGENT_"
SearchService = Literal["serper", "tavily", "brave", "searxng", "parallel", "ddgs", "wikipedia"]
_KEYLESS_SEARCH = ("tavily", "parallel", "ddgs", "wikipedia")
_SEARCH_KEYS = ("serper_api_key", "tavily_api_key", "brave_api_key")
_PROVIDERS = ("anthropic", "openai", "gemini", "groq", "openrouter", "deepseek")
_PROVIDER_KEYS = tuple(f"{provider}_api_key" for provider in _PROVIDERS)
# A provider's key is checked only when it is used, since other programs read the same variable.
_CHECKED_KEYS = ("api_key", "hf_token", "format_api_key", "judge_api_key", *_SEARCH_KEYS)
_KEYS = (*_CHECKED_KEYS, *_PROVIDER_KEYS)
_ADDRESSES = ("base_url", "format_base_url", "judge_base_url", "searxng_url")
_PRIVATE = {*_KEYS, "extra_headers", "contact", "web_cache", "browser"}
_PRIVATE |= {"anthropic_base_url", "openai_base_url"}
_INCIDENTAL = {"request_timeout", "retry_deadline", "local_threads", "input_price", "output_price"}
_INCIDENTAL |= {"cached_price", "searxng_url", "web_cache_days", "web_timeout", "silence_timeout"}
_INCIDENTAL |= {"agent_python", "format_input_price", "format_output_price", "scorer"}
_INCIDENTAL |= {"search_services"}
_INCIDENTAL |= {"judge_model", "judge_base_url", "judge_input_price", "judge_output_price"}
# Facts about `model`, which hold for no other model.
_OF_ONE_MODEL = {"context_tokens", "input_price", "output_price", "cached_price", "vision"}
# How `model` is asked. The models of a vote and the vision model are asked in the same way.
_OF_A_REQUEST = {"temperature", "max_tokens", "reasoning_effort", "extra_body"}
_SECRET_NAME = r"(?:key|token|secret|password|auth|authorization|header)"
_SECRET_OPTION = re.compile(rf"(?i)-[\w-]*{_SECRET_NAME}")
_SECRET_PART = re.compile(rf"(?i)({_SECRET_NAME}=)[^&]+|(://[^/:@]*:)[^/]+(?=@)")
_SECRET_FIELD = re.compile(rf'(?i){_SECRET_NAME}": "([^"]{{8,}})"')
_DIGEST = re.compile(r"digest [0-9a-f]{16}")
_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)

# Unsupported options of smolagents' `CodeAgent`, each with the values still allowed and the reason.
_SANDBOX = "each attempt runs its code in a confined Python of its own"
_FENCES = "the prompt and the parser use code between ```python and ```"
_REFUSED_OPTIONS: dict[str, tuple[tuple[Any, ...], str]] = {
    "executor": ((), _SANDBOX),
    "executor_type": (("local",), _SANDBOX),
    "executor_kwargs": ((), f"{_SANDBOX}. Its time limit is the setting step_timeout"),
    "code_block_tags": (("markdown", ("```python", "```")), _FENCES),
    "use_structured_outputs_internally": ((), _FENCES),
    "stream_outputs": ((), "a reply is shown once it is whole. Use step_callbacks or on_step"),
    "add_base_tools": ((), "web_search and visit_page are built in, with guards that those lack"),
    "provide_run_summary": ((), "a call returns only the answer. `answer()` has the steps"),
}


def check_options(options: Mapping[str, Any], tools: Sequence[Any]) -> None:
    """Raise an error that names any `CodeAgent` option that would otherwise be ignored."""
    for name, (accepted, reason) in _REFUSED_OPTIONS.items():
        if options.get(name) and options[name] not in accepted:
            raise InputError(f"GaiaAgent does not take {name}, because {reason}.")
    for name in options.get("additional_authorized_imports") or []:
        package = name.partition(".")[0]
        if package != "*" and not importlib.util.find_spec(package):
            raise InputError(f"additional_authorized_imports: {package} is not installed.")
    if any(tool.name == "final_answer" and len(tool.inputs) != 1 for tool in tools):
        raise InputError("Your own final_answer tool must take exactly one input: the answer.")


def with_digests(value: Any) -> Any:
    """JSON data with a digest in place of each text, which may be a key. A change still shows."""
    match value:
        case dict():
            return {name: with_digests(item) for name, item in value.items()}
        case list():
            return list(map(with_digests, value))
        case str() if not _DIGEST.fullmatch(value):
            return f"digest {digest(value)}"
    return value


@cache
def _warn_if_unknown(variable: str) -> None:
    """It is cached, so that it is said once. Another release may know the variable."""
    known = [name.upper() for name in (*AgentConfig.model_fields, "course_url", "course_key")]
    if (name := variable.removeprefix(_PREFIX)) not in known:
        nearest = get_close_matches(name, known, n=1)
        advice = f" Did you mean {_PREFIX}{nearest[0]}?" if nearest else ""
        logger.warning("%s is not a setting, so it is ignored.%s", variable, advice)


def _key(name: str) -> Any:
    """A field that is also read from its usual variable, such as `HF_TOKEN`."""
    return Field(default=None, validation_alias=AliasChoices(name, f"{_PREFIX}{name}"))


class McpServer(BaseModel):
    """An MCP server in the setting `tools`: a `command` that starts it, or its `url`."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, SecretStr] = Field(default={}, exclude=True)
    url: str | None = None
    headers: dict[str, SecretStr] = Field(default={}, exclude=True)
    transport: Literal["streamable-http", "sse"] = "streamable-http"

    def __str__(self) -> str:
        return self.command or public_url(self.url or "")

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("an MCP server needs either a command or a url")
        return self

    @field_serializer("url")
    def _without_secrets(self, url: str | None) -> str | None:
        return url and public_url(url)

    @field_serializer("args")
    def _without_keys(self, args: list[str]) -> list[str]:
        """Hide the value of an option such as `--api-key`, and the password in an address."""
        return [
            "***" if _SECRET_OPTION.fullmatch(before) else _SECRET_PART.sub(r"\1\2***", arg)
            for before, arg in zip(["", *args], args, strict=False)
        ]


class AgentConfig(BaseSettings):
    """How the agent works. Every setting has a default."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        dotenv_filtering="only_existing",
        extra="forbid",
        hide_input_in_errors=True,
    )

    model: str | None = None
    """`PROVIDER:NAME`, a Hub id, a name on the server at `base_url`, or `local[:REPO_OR_PATH]`."""
    base_url: str | None = None
    """The address of an OpenAI-compatible server, such as `http://localhost:11434/v1`."""
    api_key: SecretStr | None = None
    """The key for the server at `base_url`."""
    hf_token: SecretStr | None = _key("hf_token")
    """A Hugging Face token, sent only to Hugging Face. Unset, the one from `hf auth login`."""
    anthropic_api_key: SecretStr | None = _key("anthropic_api_key")
    """The key for models named `anthropic:NAME`."""
    openai_api_key: SecretStr | None = _key("openai_api_key")
    """The key for models named `openai:NAME`."""
    gemini_api_key: SecretStr | None = _key("gemini_api_key")
    """The key for models named `gemini:NAME`."""
    groq_api_key: SecretStr | None = _key("groq_api_key")
    """The key for models named `groq:NAME`."""
    openrouter_api_key: SecretStr | None = _key("openrouter_api_key")
    """The key for models named `openrouter:NAME`."""
    deepseek_api_key: SecretStr | None = _key("deepseek_api_key")
    """The key for models named `deepseek:NAME`."""
    anthropic_base_url: str | None = _key("anthropic_base_url")
    """Another address for models named `anthropic:NAME`, such as a gateway's."""
    openai_base_url: str | None = _key("openai_base_url")
    """Another address for models named `openai:NAME`."""
    actions: Literal["tool", "text"] | None = None
    """How code comes. Unset, as a tool call from a server's full-tier model, or else as text."""

    reader_model: str | None = None
    """A separate model that reads a long text for `question=`, named like `model`."""
    vision: bool | None = None
    """Whether `model` takes pictures. Unset, they are sent until the server refuses them."""
    vision_model: str | None = None
    """A separate model that looks at pictures and describes them, named like `model`."""
    speech_model: str = "local"
    """`local` or `local:REPO_OR_FOLDER` for faster-whisper, or a hosted model's name."""

    format_model: str | None = None
    """A separate model for the format pass, named like `model`."""
    format_base_url: str | None = None
    """The address of its server. Unset, it is where `model` is, and uses the same key."""
    format_api_key: SecretStr | None = None
    """The key for its server."""
    format_input_price: float | None = Field(default=None, ge=0)
    """Dollars for a million of its input tokens. Unset, the price that the provider lists."""
    format_output_price: float | None = Field(default=None, ge=0)
    """Dollars for a million of its output tokens. Unset, the price that the provider lists."""

    agent: str | None = None
    """Another agent for `eval`, `course run` and the web page: `FILE.py:NAME` or `module:NAME`."""
    agent_python: str | None = None
    """The Python or virtual environment that runs `agent`. Unset, the current Python."""
    scorer: str | None = None
    """Your own function that scores a run of `eval`: `FILE.py:NAME` or `module:NAME`."""
    judge_model: str | None = None
    """A model that scores a run of `eval`, named like `model`."""
    judge_base_url: str | None = None
    """The address of its server. Unset, it is where `model` is, and uses the same key."""
    judge_api_key: SecretStr | None = None
    """The key for its server."""
    judge_input_price: float | None = Field(default=None, ge=0)
    """Dollars for a million of its input tokens. Unset, the price that the provider lists."""
    judge_output_price: float | None = Field(default=None, ge=0)
    """Dollars for a million of its output tokens. Unset, the price that the provider lists."""

    tier: TierName | None = None
    """How much help the model gets. Unset, `full`, or chosen by an embedded model's size."""
    prompt: str | None = None
    """`full`, `small`, `compact` or a YAML file. Unset, it follows from `tier`."""
    max_steps: int | None = Field(default=None, ge=1)
    """Steps before the model is asked for its best answer. Unset, 40, or fewer for small models."""
    step_timeout: float = Field(default=60, gt=0)
    """Seconds that one step's code may run, leaving out start-up and time in tools."""
    time_limit: float = Field(default=3600, gt=0)
    """Seconds for a question, after which the model is asked for its best answer."""
    token_limit: int | None = Field(default=None, ge=1)
    """Input plus output tokens for a question, after which the model must give its best answer."""
    planning_interval: int | None = Field(default=None, ge=1)
    """The number of steps between plans. The model also writes a plan before its first step."""
    votes: int = Field(default=1, ge=1, le=25)
    """Independent attempts, which stop once one answer has a majority."""
    vote_models: Annotated[list[str], NoDecode] = []
    """Models that take the attempts in turn, named like `model`. Each makes at least one."""
    answer_checks: bool = True
    """Send a doubtful final answer back to the model once."""
    postprocess: bool = True
    """Whether to clean up the answer. If false, the raw value is returned as text."""
    format_pass: Literal["auto", "always", "never"] = "auto"
    """`auto` skips the formatting call when it could not change anything."""

    tools: Annotated[list[str | McpServer], NoDecode] = []
    """Extra tools: `module:function`, `file.py:function` or an MCP server."""
    disabled_tools: Annotated[list[str], NoDecode] = []
    """The names of built-in tools to leave out."""
    leak_guard: bool | None = None
    """Block pages that hold a benchmark's answers. Unset, on in scored runs."""
    allow_private_hosts: bool = False
    """Let the web tools reach loopback, private and link-local addresses."""
    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
    """Your email address, which is sent to every site. Wikipedia and Unpaywall ask for it."""
    serper_api_key: SecretStr | None = _key("serper_api_key")
    """A key for searching with Serper."""
    tavily_api_key: SecretStr | None = _key("tavily_api_key")
    """A key for searching with Tavily."""
    brave_api_key: SecretStr | None = _key("brave_api_key")
    """A key for searching with Brave."""
    searxng_url: str | None = None
    """The address of a SearXNG server to search with, which may be private."""
    search_services: Annotated[list[SearchService], NoDecode] = []
    """The search services to use, in order. Unset, those that are set up, then the keyless ones."""
    browser: str | None = None
    """The Chrome, Edge or Chromium executable, or `off`. Unset, one is found automatically."""
    web_timeout: float = Field(default=60, gt=0)
    """Seconds that one request to the web may take, with its redirects."""
    web_cache: Path | None = None
    """The folder for fetched pages. Unset, it is beside the Hub's cache."""
    web_cache_days: float | None = Field(default=None, ge=0)
    """Days for which a page or a search is reused. Unset, 7 in a scored run, else one question."""

    context_tokens: int | None = Field(default=None, ge=256)
    """The model's context, which the prompt is fitted to. Unset, what the provider lists."""
    temperature: float | None = Field(default=None, ge=0)
    """Unset, a server uses its own default and the embedded model uses 0."""
    max_tokens: int | None = Field(default=None, ge=1)
    """The longest reply, thinking included. Unset, the server's own, or 32,000 for Messages."""
    reasoning_effort: str | None = None
    """How hard a reasoning model thinks. Unset, it thinks at a medium effort or its own."""
    extra_body: Annotated[dict[str, JsonValue], NoDecode] = {}
    """Fields that are added to each model request. A null removes one that is sent by default."""
    extra_headers: Annotated[dict[str, SecretStr], NoDecode] = {}
    """Headers that are added to each model request. They are secret, and never stored in a run."""
    input_price: float | None = Field(default=None, ge=0)
    """Dollars for a million input tokens. Unset, the price that the provider lists."""
    output_price: float | None = Field(default=None, ge=0)
    """Dollars for a million output tokens. Unset, the price that the provider lists."""
    cached_price: float | None = Field(default=None, ge=0)
    """Dollars for a million input tokens from the provider's cache. Unset, the listed price."""
    request_timeout: float = Field(default=1800, gt=0)
    """Seconds that one request to a server may take from start to end."""
    silence_timeout: float = Field(default=60, gt=0)
    """The longest pause, in seconds, that is allowed once a reply has begun to arrive."""
    retry_deadline: float = Field(default=600, ge=0)
    """Seconds for which a failing model call is tried again, from its first failure."""
    local_context: int = Field(default=8192, ge=256)
    """The embedded model's context, in tokens."""
    local_threads: int | None = Field(default=None, ge=1)
    """The embedded model's threads. Unset, one for each physical core."""

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        """Keep the usual sources, and look in them for a misspelt variable."""
        for source in (sources["env_settings"], sources["dotenv_settings"]):
            for variable in map(str.upper, source.env_vars):
                if variable.startswith(_PREFIX):
                    _warn_if_unknown(variable)
        return sources["init_settings"], sources["env_settings"], sources["dotenv_settings"]

    @field_validator(*_ADDRESSES)
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
            raise ValueError("must start with http:// or https:// and name a host")
        return url

    @field_validator("token_limit", "max_tokens", "context_tokens", "local_context", mode="before")
    @classmethod
    def _has_no_thousands_point(cls, count: Any) -> Any:
        """Many countries write a hundred thousand as 100.000, which would be read as 100."""
        if re.fullmatch(r"\d{1,3}\.\d+", str(count)):
            raise ValueError("write a whole number with no point, such as 100000")
        return count

    @model_validator(mode="after")
    def _a_voter_is_the_model(self) -> Self:
        """Otherwise the default model, which may be a tiny one, would settle their disagreement."""
        if self.vote_models and not self.model:
            self.model = self.vote_models[0]
        return self

    @model_validator(mode="after")
    def _addresses_have_models(self) -> Self:
        for role in ("format", "judge"):
            if getattr(self, f"{role}_base_url") and not getattr(self, f"{role}_model"):
                raise ValueError(f"{role}_base_url needs {role}_model, a name on that server")
        return self

    @model_validator(mode="after")
    def _search_services_are_set_up(self) -> Self:
        for name, secret in self.search_secrets().items():
            if not secret and name not in _KEYLESS_SEARCH:
                setting = "searxng_url" if name == "searxng" else f"{name.upper()}_API_KEY"
                raise ValueError(f"search_services has {name}, which needs {setting}")
        return self

    @field_validator("search_services", mode="before")
    @classmethod
    def _as_ordered_names(cls, names: Any) -> Any:
        return re.findall(r"\w+", names.lower()) if isinstance(names, str) else names or []

    @field_validator("browser", mode="before")
    @classmethod
    def _as_off(cls, browser: Any) -> Any:
        """`browser: false` means the same as `browser: off`."""
        return "off" if browser is False else browser

    @field_validator("disabled_tools", mode="before")
    @classmethod
    def _as_names(cls, names: Any) -> Any:
        names = re.findall(r"\w+", names) if isinstance(names, str) else names or []
        return sorted(set(map(str, names))) if isinstance(names, list | tuple | set) else names

    @field_validator("vote_models", mode="before")
    @classmethod
    def _as_models(cls, names: Any) -> Any:
        """The environment holds JSON or a comma-separated list."""
        return re.findall(r'[^\s,"\[\]]+', names) if isinstance(names, str) else names or []

    @field_validator("tools", mode="before")
    @classmethod
    def _as_list(cls, tools: Any) -> Any:
        """Parse JSON or a comma-separated list from the environment. A URL means an MCP server."""
        tools = json.loads(tools) if isinstance(tools, str) and tools.startswith("[") else tools
        entries = tools.replace(",", " ").split() if isinstance(tools, str) else tools or []
        if not isinstance(entries, list | tuple):
            return entries
        entries = [{"url": each} if "://" in str(each)[:8] else each for each in entries]
        return [McpServer(**each) if isinstance(each, dict) else each for each in entries]

    @field_validator("extra_body", mode="before")
    @classmethod
    def _as_mapping(cls, mapping: Any) -> Any:
        """Parse the JSON text that an environment variable holds."""
        try:
            return json.loads(mapping) if isinstance(mapping, str) else mapping or {}
        except ValueError:
            raise ValueError('must be a mapping, such as {"name": "value"}') from None

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_prompt_alone(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if taken := fields.keys() & {"model", "messages"}:
            raise ValueError(f"cannot set {' or '.join(sorted(taken))}")
        return fields

    @field_validator("extra_headers", mode="wrap")
    @classmethod
    def _are_headers(
        cls, headers: Any, parse: ValidatorFunctionWrapHandler
    ) -> dict[str, SecretStr]:
        headers = cls._as_mapping(headers)
        # Check names first: pydantic's errors would print a key that was put in a name by mistake.
        if isinstance(headers, dict) and not all(map(_HEADER_NAME.fullmatch, map(str, headers))):
            raise ValueError("a header's name holds only letters, digits and hyphens")
        values = {name: cls._fits_a_header(value) for name, value in parse(headers).items()}
        return {name: value for name, value in values.items() if value}

    @field_validator(*_CHECKED_KEYS)
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        text = secret.get_secret_value().strip() if secret else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("holds a character that no key has; copy it again")
        return SecretStr(text) if text else None

    def public(self) -> dict[str, Any]:
        """The settings as JSON data, without anything that is secret or personal."""
        settings = self.model_dump(mode="json", exclude=_PRIVATE)
        urls = {name: settings[name] for name in _ADDRESSES}
        settings["extra_body"] = with_digests(self.extra_body)
        return settings | {name: url and public_url(url) for name, url in urls.items()}

    def secrets(self) -> list[str]:
        keys = [*(getattr(self, name) for name in _KEYS), *self.extra_headers.values()]
        in_body = _SECRET_FIELD.findall(json.dumps(self.extra_body))
        return [*(key.get_secret_value() for key in keys if key), *in_body]

    @property
    def attempts(self) -> int:
        """The most attempts of a vote, without the one that checks a disagreement."""
        return max(self.votes, len(self.vote_models))

    def roles(self) -> list[str]:
        """The roles in which an agent uses another model than `model`."""
        formats = self.postprocess and self.format_pass != "never"
        named = ("format", "vision", "reader") if formats else ("vision", "reader")
        voters = (f"vote {name}" for name in dict.fromkeys(self.vote_models) if name != self.model)
        return [*(role for role in named if getattr(self, f"{role}_model")), *voters]

    def for_role(self, role: str) -> Self | None:
        """The settings with that role's model as `model`. None if it is not named."""
        role, _, voter = role.partition(" ")
        names = ("model", "base_url", "api_key", "input_price", "output_price")
        own = {name: getattr(self, f"{role}_{name}", None) for name in names}
        if not (name := voter or own["model"]):
            return None
        reset = _OF_ONE_MODEL | (set() if role in ("vote", "vision") else _OF_A_REQUEST)
        if own["base_url"] or self._place(name) != self._place(self.model or ""):
            reset |= {"extra_headers", "extra_body"}  # One server's secrets must not go to another.
        if not own["base_url"] and name != "local":
            own |= {"base_url": self.base_url, "api_key": own["api_key"] or self.api_key}
        own |= {"model": name} | ({"vision": True} if role == "vision" else {})
        return self.model_copy(update=self.model_construct().model_dump(include=reset) | own)

    def _place(self, model: str) -> str:
        """Where the model with this name runs. It is empty for Hugging Face."""
        prefix = model.partition(":")[0]
        return prefix if prefix == "local" else self.base_url or ("" if "/" in prefix else prefix)

    def search_secrets(self) -> dict[str, str]:
        """The search services to use, in order, each with its key, its address or ""."""
        keys = {name: getattr(self, f"{name}_api_key") for name in ("serper", "tavily", "brave")}
        secrets = {name: key.get_secret_value() for name, key in keys.items() if key}
        secrets |= {"searxng": self.searxng_url} if self.searxng_url else {}
        names: list[str] = [*self.search_services] or [*secrets, *_KEYLESS_SEARCH]
        return {name: secrets.get(name, "") for name in names}

    def decisive(self) -> dict[str, Any]:
        """The public settings that can change an answer."""
        return {name: value for name, value in self.public().items() if name not in _INCIDENTAL}

    @classmethod
    def load(cls, file: str | Path | None = None, /, **overrides: Any) -> Self:
        """Read the settings in `file`. Each override that is not None replaces its value."""
        values = read_settings(Path(file)) if file else {}
        values |= {name: value for name, value in overrides.items() if value is not None}
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError(f"Bad setting: {explain(error)}") from error
        except UnicodeDecodeError as error:
            raise InputError("The file .env is not UTF-8. Save it as UTF-8.") from error
