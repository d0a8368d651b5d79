"""The prompts: Jinja templates in YAML files."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from pydantic import BaseModel, ConfigDict, ValidationError

from tools.base.errors import InputError
from tools.base.settings import explain, package_data, read_settings

_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_JINJA.filters["addresses"] = re.compile(r'https?://[^\s<>"\\]*[\w/]').findall
_VARIABLES = {
    "system": {"tools", "managed_agents", "instructions", "brief"},
    "task": {"question", "attachment"},
    "observation": {"printed", "error"},
    "objection": {"answer", "reason"},
    "steps_left_out": {"count"},
}


class Prompt(BaseModel):
    """What the agent says to its model. full.yaml documents each template."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    system: str
    task: str
    observation: str
    no_code: str
    objection: str
    repeated: str
    plan: str
    after_plan: str
    steps_left_out: str
    step_limit: str
    code_only: bool
    preview_chars: int
    observation_chars: int


def load_prompt(name: str) -> Prompt:
    """Load `full`, `compact`, or a YAML file. What one leaves out is taken from `full`."""
    if name in ("full", "compact"):
        return Prompt(**load_yaml("full") | load_yaml(name))
    try:
        prompt = Prompt(**load_yaml("full") | read_settings(Path(name)))
        for key, template in prompt.model_dump().items():
            used = meta.find_undeclared_variables(_JINJA.parse(str(template)))
            if unknown := used - _VARIABLES.get(key, set()):
                raise InputError(f"{name}: {key} cannot use {', '.join(sorted(unknown))}.")
    except ValidationError as error:
        raise InputError(f"{name}: {explain(error)}") from error
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{name} holds a broken template: {error}") from error
    return prompt


def load_yaml(name: str) -> dict[str, Any]:
    return dict(package_data(__file__, f"{name}.yaml"))


def render(template: str, **variables: Any) -> str:
    try:
        return _compiled(template).render(**variables).strip()
    except jinja2.UndefinedError as error:
        raise InputError(f"The prompt cannot be filled in: {error}.") from error


@lru_cache
def _compiled(template: str) -> jinja2.Template:
    return _JINJA.from_string(template)
