"""Where the page runs, who is looking at it, and whose settings and money they use."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import gradio as gr
from gradio.utils import get_space
from pydantic import SecretStr

from agent import AgentConfig
from agent.models.remote.server import HOSTED_DEFAULT
from eval.course.student.client import CourseClient
from eval.course.student.run import CourseRun, default_folder
from tools import InputError
from tools.sandbox.confine import sandbox_level
from ui.model_choice import ModelChoice

# The owner's settings that also apply to a visitor's runs. All others, such as keys, addresses and
# tools, keep their defaults, so a new setting is private until it is listed here.
SHARED_SETTINGS = {
    "answer_checks", "format_pass", "max_steps", "max_tokens", "planning_interval", "postprocess",
    "prompt", "reasoning_effort", "step_timeout", "temperature", "time_limit", "token_limit",
    "votes", "browser",
}  # fmt: skip
VISITORS = Path("runs", "visitors")
_HUB_MODEL = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w-]+)?", re.ASCII)


@dataclass(frozen=True)
class Visitor:
    """A user of the page. On a laptop the only one is the owner. `name` is from a Space's login."""

    folder: Path
    """The folder of the visitor's course run. It is unique, so it also identifies the visitor."""
    config: AgentConfig = field(repr=False)
    is_owner: bool
    name: str | None = None

    @property
    def signed_in(self) -> bool:
        return self.is_owner or self.name is not None

    def config_to_run(self, choice: ModelChoice) -> AgentConfig:
        """Return the visitor's settings with the chosen model. Raise if that is not allowed."""
        self.require_sandbox()
        if self.is_owner:
            return choice.apply(self.config)
        model = choice.model or self.config.model
        if not _HUB_MODEL.fullmatch(model or ""):
            raise InputError("Here the model must be on Hugging Face, named like org/name.")
        return self.config.model_copy(update={"model": model})

    def require_sandbox(self) -> None:
        if not self.is_owner and sandbox_level() != "full":
            raise InputError(
                "The sandbox is not at full strength on this Space, so only its owner may run "
                "the agent.",
                "Duplicate the Space, or run it on your own computer.",
            )


@dataclass(frozen=True)
class Site:
    """`config` and `client` are the owner's. `space` is OWNER/NAME, or None on a laptop."""

    config: AgentConfig
    client: CourseClient
    space: str | None = field(default_factory=get_space)

    @property
    def guest_model(self) -> str:
        """The guests' default model. It is hosted, so that it does not use the owner's CPU."""
        model = self.config.model or ""
        return model if _HUB_MODEL.fullmatch(model) and not self.config.base_url else HOSTED_DEFAULT

    def visitor(self, profile: gr.OAuthProfile | None, token: gr.OAuthToken | None) -> Visitor:
        if not self.space:
            return Visitor(default_folder(self.client), self.config, is_owner=True)
        if not (profile and token and token.token):
            return Visitor(VISITORS / "nobody", self._guest_config(VISITORS), is_owner=False)
        # Name the folder after the account's id, since a user name can pass to someone else.
        home = VISITORS / hashlib.sha256(profile["sub"].encode()).hexdigest()[:24]
        is_owner = self._owns(profile)
        config = self.config if is_owner else self._guest_config(home)
        config = config.model_copy(update={"hf_token": config.hf_token or SecretStr(token.token)})
        return Visitor(home / "course", config, is_owner, profile.username)

    def client_for(self, visitor: Visitor, key: str) -> CourseClient:
        return CourseClient(self.client.url, key or (self.client.key if visitor.is_owner else ""))

    def course_for(self, visitor: Visitor, config: AgentConfig, key: str = "") -> CourseRun:
        client = self.client_for(visitor, key)
        return CourseRun(
            visitor.folder,
            client,
            config,
            private_cache=not visitor.is_owner,
            review_updates_run=True,
        )

    def _owns(self, profile: gr.OAuthProfile) -> bool:
        """Whether this user owns the Space. An organisation's Space belongs to its creator."""
        account = str(self.space).partition("/")[0]
        creator = os.environ.get("SPACE_CREATOR_USER_ID")
        return profile.username.lower() == account.lower() or profile["sub"] == creator

    def _guest_config(self, home: Path) -> AgentConfig:
        shared = self.config.model_dump(include=SHARED_SETTINGS)
        # Avoid the constructor, which would read the Space's secrets from the environment.
        return AgentConfig.model_construct(**shared, model=self.guest_model, web_cache=home / "web")
