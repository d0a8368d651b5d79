"""The boxes at the top of the page that choose the model for every tab."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import gradio as gr

from agent.models.remote.server import HOSTED_DEFAULT
from eval.course.student.run import default_folder, last_model
from tools import GaiaError
from tools.web.http.addresses import public_url
from ui.javascript import QUIET, recall, remember
from ui.model_choice import DEFAULT, ROUTES, ModelChoice, choice_of
from ui.site import Site

KEPT_KEY = "\N{BULLET}" * 16
"""What the API key box holds in place of a key that was typed before."""

# The browser stores an address only without its password and its query, which may hold a key.
_SAVE = f"""(provider, model, address) => {{
    const url = URL.canParse(address) ? new URL(address) : null;
    if (!url?.host || url.pathname.includes("@")) address = "";
    else if (/[@?#]/.test(address)) address = url.origin + url.pathname;
    {remember("model")}([provider, model, address]);
}}"""
# Gradio sends a text box's `input` only on a key press, and so not when text is pasted or deleted.
_REPORT_EVERY_EDIT = """() => addEventListener("input", ({target}) => {
    if (target.closest("#address, #api-key")) {
        target.dispatchEvent(new KeyboardEvent("keypress", {bubbles: true}));
    }
})"""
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
        self._keys: dict[tuple[str, str | None], str] = {}
        """Keys by provider and address. They stay in memory, and are never sent to the browser."""
        with gr.Row(elem_id="model-boxes"):
            self._provider = gr.Dropdown(
                [DEFAULT, *ROUTES],
                label="Provider",
                filterable=False,
                visible=not site.space,
                min_width=170,
            )
            self._model = gr.Textbox(
                label="Model", placeholder=self._default(), max_lines=1, scale=2, min_width=160
            )
            self._address = gr.Textbox(
                label="Address", max_lines=1, visible=False, scale=2, elem_id="address"
            )
            self._key = gr.Textbox(
                label="API key", type="password", visible=False, scale=2, elem_id="api-key"
            )
        self.inputs: list[Any] = [self._provider, self._model, self._address, self._key]
        self._listen(page)

    def read(self, *values: str | None) -> ModelChoice:
        """Turn the values of `inputs` into a choice. Keep a typed key, and forget a deleted one."""
        choice = _choice(*values)
        if self._site.space:
            return ModelChoice(model=choice.model)
        server = choice.provider, choice.base_url
        if typed := choice.key.replace(KEPT_KEY[0], ""):
            self._keys[server] = typed
        elif not choice.key:
            self._keys.pop(server, None)
        return replace(choice, key=self._keys.get(server, ""))

    def _listen(self, page: gr.Blocks) -> None:
        provider, model, address, key = self.inputs
        others = [model, address, key]
        latest = {"trigger_mode": "always_last", **QUIET}
        gr.on([model.change, address.change], None, [provider, model, address], js=_SAVE)
        provider.input(None, provider, others, js=_ON_PROVIDER)
        provider.change(self._fit, [provider, model, address], others, **latest)
        address.input(None, None, key, js='() => ""')  # A key is for one address only.
        key.input(self._keep_key, self.inputs, **latest)
        page.load(None, js=_REPORT_EVERY_EDIT)
        stored = gr.JSON(visible=False)
        page.load(self._restore, stored, self.inputs, js=recall("model"), **QUIET)

    def _keep_key(self, *values: str | None) -> None:
        self.read(*values)

    def _fit(self, *values: str | None) -> list[Any]:
        return [gr.update(**options) for options in self._options(_choice(*values))]

    def _restore(self, stored: Any) -> Any:
        """Refill the boxes after a reload. In a new browser tab, use the run's model and server."""
        if isinstance(stored, list):
            choice = _choice(*stored[:3])
        elif not (choice := self._of_the_run()).model:
            return gr.skip()
        if self._site.space:
            choice = ModelChoice(model=choice.model)
        model, address, key = self._options(choice)
        return [
            choice.provider if choice.provider in ROUTES else DEFAULT,
            gr.update(value=choice.model, **model),
            gr.update(value=choice.address, **address),
            gr.update(**key),
        ]

    def _of_the_run(self) -> ModelChoice:
        site = self._site
        if not (site.space or site.config.model or site.config.base_url):
            with suppress(GaiaError):
                model, base_url = last_model(default_folder(site.client))
                return choice_of(model or "", base_url)
        return ModelChoice()

    def _options(self, choice: ModelChoice) -> list[dict[str, Any]]:
        """Return how the Model, Address and API key boxes look for this choice."""
        if self._site.space:  # A visitor learns nothing of the owner's keys and addresses.
            return [{}, {}, {}]
        route, config = choice.route, self._site.config
        address = {
            "visible": route.asks_address,
            "interactive": True,
            "placeholder": route.address or "http://HOST/v1",
            "label": "Address",
        }
        if (provider := route.provider) and provider.base_url(config) != provider.address:
            # A variable sends this provider's requests, and so the key, to another address.
            address = {
                "visible": True,
                "interactive": False,
                "placeholder": public_url(provider.base_url(config)),
                "label": f"{provider.name.upper()}_BASE_URL",
            }
        key = {"visible": bool(route.key_setting), "placeholder": self._without_a_key(choice)}
        if (choice.provider, choice.base_url) in self._keys:
            key["value"] = KEPT_KEY
        return [{"placeholder": route.model or route.hint or self._default()}, address, key]

    def _without_a_key(self, choice: ModelChoice) -> str:
        route = choice.route
        if route.asks_address:
            return "For this address only"
        if route.key_setting and getattr(self._site.config, route.key_setting):
            return f"From {route.key_setting.upper()}"
        return "Never saved to disk" if route.provider else "Your token, unless you are logged in"

    def _default(self) -> str:
        if self._site.space:
            return self._site.guest_model
        return self._site.config.model or f"{HOSTED_DEFAULT} if you have credit, else local"


def _choice(*values: str | None) -> ModelChoice:
    return ModelChoice(*(str(value or "").strip() for value in values))
