"""The prompts: Jinja templates in YAML files."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from pydantic import BaseModel, ConfigDict, ValidationError

from agent.prompts.search_words import ADDRESS, DATE, figure_named, search_words
from tools.base.errors import InputError
from tools.base.settings import explain, package_data, read_settings
from tools.sandbox.packages import installed_packages

BUILT_IN = ("full", "small", "compact")
_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_JINJA.filters["addresses"] = ADDRESS.findall
_JINJA.filters["search_words"] = search_words
_JINJA.filters["figure_named"] = figure_named
_JINJA.filters["years"] = re.compile(r"\b20[0-4]\d\b").findall
_JINJA.filters["dates"] = DATE.findall
_JINJA.globals["installed_packages"] = installed_packages
_VARIABLES = {
    "system": {"tools", "managed_agents", "instructions", "brief", "actions"},
    "no_code": {"actions"},
    "steps_left": {"count"},
    "step_limit": {"task", "question"},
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
    cut_off: str
    filtered: str
    bad_call: str
    python_tool: str
    objection: str
    repeated: str
    plan: str
    after_plan: str
    steps_left_out: str
    steps_left: str
    step_limit: str
    code_only: bool
    strict_checks: bool
    preview_chars: int | None
    observation_chars: int | None
    history_tokens: int | None

    def as_templates(self) -> dict[str, Any]:
        """A new `prompt_templates`, with the keys that smolagents has."""
        return {
            "system_prompt": self.system,
            "planning": {
                "initial_plan": self.plan,
                "update_plan_pre_messages": "",
                "update_plan_post_messages": self.plan,
            },
            "managed_agent": {"task": "{{ task }}", "report": "{{ final_answer }}"},
            "final_answer": {"pre_messages": "", "post_messages": self.step_limit},
        }


class Named(list[Any]):
    """Tools or agents for a template. Ours loop over a list, and smolagents' over `.values()`."""

    def values(self) -> list[Any]:
        return self


def load_prompt(name: str) -> Prompt:
    """Load `full`, `small`, `compact`, or a YAML file.

    What a file leaves out comes from the prompt that its `extends` names, or else from `full`.
    """
    base, keys = own_keys(name)
    try:
        prompt = Prompt(**load_yaml("full") | load_yaml(base) | keys)
        for key, template in keys.items():
            used = meta.find_undeclared_variables(_JINJA.parse(str(template)))
            if unknown := used - _VARIABLES.get(key, set()):
                raise InputError(f"{name}: {key} cannot use {', '.join(sorted(unknown))}.")
    except ValidationError as error:
        raise InputError(f"{name}: {explain(error)}") from error
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{name} holds a broken template: {error}") from error
    return prompt


def own_keys(name: str, extended_by: tuple[Path, ...] = ()) -> tuple[str, dict[str, Any]]:
    """The built-in prompt that `name` rests on, and the keys that the user's files set."""
    if name in BUILT_IN:
        return name, {}
    file = Path(name)
    if file.resolve() in extended_by:
        raise InputError(f"{name} extends itself, directly or through another file.")
    keys = read_settings(file)
    base = str(keys.pop("extends", None) or "full")
    if base not in BUILT_IN:
        base = str(file.parent / base)
        if not Path(base).is_file():
            raise InputError(
                f"{name} extends {base}, and there is no such file.",
                f"After `extends:`, name {', '.join(BUILT_IN)} or another prompt file.",
            )
    built_in, inherited = own_keys(base, (*extended_by, file.resolve()))
    return built_in, inherited | keys


def load_yaml(name: str) -> dict[str, Any]:
    keys = dict(package_data(__file__, f"{name}.yaml"))
    base = keys.pop("extends", None)
    return load_yaml(base) | keys if base else keys


def render(template: str, **variables: Any) -> str:
    try:
        return _compiled(template).render(**variables).strip()
    except (jinja2.UndefinedError, jinja2.TemplateSyntaxError) as error:
        raise InputError(f"The prompt cannot be filled in: {error}.") from error


@lru_cache
def _compiled(template: str) -> jinja2.Template:
    return _JINJA.from_string(template)
