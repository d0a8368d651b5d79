"""The boxes at the top of the page that choose the model for every tab."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import gradio as gr

from agent.models.remote.server import HOSTED_DEFAULT
from eval.course.student.run import default_folder, last_model
from tools import GaiaError
from ui.javascript import QUIET, recall, remember
from ui.model_choice import DEFAULT, PROVIDERS, ModelChoice, Provider, choice_of
from ui.site import Site

# Clear the other boxes when the provider changes. The event also fires when the list is only
# opened and closed, so compare with the previous provider.
_ON_PROVIDER = f"""(provider) => {{
    const [before] = ({recall("model")})();
    if (provider === (before?.[0] ?? "{DEFAULT}")) return Array(3).fill({{__type__: "update"}});
    {remember("model")}([provider, "", ""]);
    return ["", "", ""];
}}"""


class ModelBoxes:
    """The model boxes. A Space shows only the Model box, since visitors may not pick a server."""

    def __init__(self, page: gr.Blocks, site: Site) -> None:
        self._site = site
        self._keys: dict[str | None, str] = {}
        """API keys by server address. They stay in memory, and are never sent to the browser."""
        with gr.Row(elem_id="model-boxes"):
            self._provider = gr.Dropdown(
                [DEFAULT, *PROVIDERS],
                label="Provider",
                filterable=False,
                visible=not site.space,
                min_width=170,
            )
            self._model = gr.Textbox(
                label="Model", placeholder=self._default(), max_lines=1, scale=2, min_width=160
            )
            self._address = gr.Textbox(label="Address", max_lines=1, visible=False, scale=2)
            self._key = gr.Textbox(label="API key", type="password", visible=False, scale=2)
        self.inputs: list[Any] = [self._provider, self._model, self._address, self._key]
        self._listen(page)

    def read(self, *values: str | None) -> ModelChoice:
        """Turn the values of `inputs` into a choice, with the key last typed for that server."""
        choice = ModelChoice(*(str(value or "").strip() for value in values))
        if self._site.space:
            return ModelChoice(model=choice.model)
        if choice.key:
            self._keys[choice.base_url] = choice.key
        return replace(choice, key=self._keys.get(choice.base_url, ""))

    def _listen(self, page: gr.Blocks) -> None:
        provider, model, address, key = self.inputs
        others = [model, address, key]
        save = f"(...values) => {remember('model')}(values)"
        gr.on([model.change, address.change], None, [provider, model, address], js=save)
        provider.input(None, provider, others, js=_ON_PROVIDER)
        provider.change(self._fit, self.inputs, others, trigger_mode="always_last", **QUIET)
        key.blur(self._keep_key, self.inputs, **QUIET)
        stored = gr.JSON(visible=False)
        page.load(self._restore, stored, self.inputs, js=recall("model"), **QUIET)

    def _keep_key(self, *values: str | None) -> None:
        self.read(*values)

    def _fit(self, *values: str | None) -> list[Any]:
        return [gr.update(**options) for options in self._options(self.read(*values[:3]))]

    def _restore(self, stored: Any) -> Any:
        """Refill the boxes after a reload. In a new browser tab, use the run's model and server."""
        if isinstance(stored, list):
            choice = self.read(*stored[:3])
        elif not (choice := self._of_the_run()).model:
            return gr.skip()
        model, address, key = self._options(choice)
        return [
            choice.provider if choice.provider in PROVIDERS else DEFAULT,
            gr.update(value=choice.model, **model),
            gr.update(value=choice.address, **address),
            gr.update(**key),
        ]

    def _of_the_run(self) -> ModelChoice:
        site = self._site
        if not (site.space or site.config.model or site.config.base_url):
            with suppress(GaiaError):
                model, base_url = last_model(default_folder(site.client))
                if model and base_url:
                    return choice_of(model, base_url)
        return ModelChoice()

    def _options(self, choice: ModelChoice) -> list[dict[str, Any]]:
        """Return the placeholder and visibility of the Model, Address and API key boxes."""
        provider = PROVIDERS.get(choice.provider, Provider(hint=self._default()))
        known = choice.base_url in self._keys
        key = "As typed before" if known else "Never saved to disk"
        return [
            {"placeholder": provider.model or provider.hint},
            {"visible": provider.ask_address, "placeholder": provider.address or "http://HOST/v1"},
            {"visible": provider.takes_key, "placeholder": key},
        ]

    def _default(self) -> str:
        if self._site.space:
            return self._site.guest_model
        return self._site.config.model or f"{HOSTED_DEFAULT} if you have credit, else local"
