"""The base class of the tabs. The server holds all state, and redraws a tab after each event."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import gradio as gr

from tools import GaiaError, InputError
from ui import javascript
from ui.jobs import Job, Jobs
from ui.markup import render
from ui.model_boxes import ModelBoxes
from ui.site import Site, Visitor

Updates = dict[Any, Any]
POLL_SECONDS = 1
_EDITED: dict[type, str] = {gr.Textbox: "change", gr.Dropdown: "change", gr.File: "upload"}


class Tab:
    """A subclass lays out its components in `build`, and says what they show in `view`."""

    title: str

    def __init__(self, page: gr.Blocks, site: Site, jobs: Jobs, model: ModelBoxes) -> None:
        self.page, self.site, self.jobs, self.model = page, site, jobs, model
        self._events: list[tuple[Any, Callable[..., Updates], dict[str, Any]]] = []
        self._notices: list[gr.HTML] = []
        with gr.Tab(self.title, id=self.title, render_children=True):
            self._timer = gr.Timer(POLL_SECONDS, active=False)
            self.notice = self.notice_panel()
            shown = self.build()
        self._listen(page.load, self._first_draw)
        self._listen(self._timer.tick, self._tick)
        for trigger, handler, options in self._events:
            then = options.pop("then", None)
            event = trigger(fn=handler, outputs=[self._timer, *self._notices, *shown], **options)
            if then:
                event.then(fn=None, **then)

    def build(self) -> list[Any]:
        """Create the components, and return those that `view` and the actions update."""
        raise NotImplementedError

    def view(self, visitor: Visitor, job: Job) -> Updates:
        raise NotImplementedError

    def is_busy(self, visitor: Visitor, job: Job) -> bool:
        """Whether the view may change by itself, so that it must be redrawn every second."""
        return job.running

    def on(
        self,
        trigger: Any,
        action: Callable[..., Updates | None],
        inputs: Sequence[Any] = (),
        *,
        with_model: bool = False,
        notice: gr.HTML | None = None,
        busy: str | None = None,
        first: str | None = None,
        then: dict[str, Any] | None = None,
    ) -> None:
        """On `trigger`, call `action(visitor, *inputs)`. `notice` shows `busy`, then any error.

        `with_model` adds the `ModelChoice` as the last argument. `first` is JavaScript that gives
        the first input's value, and `then` holds the options of a listener to run afterwards.
        """
        place, boxes = notice or self.notice, [*inputs, *(self.model.inputs if with_model else [])]
        if busy:
            html = render("parts", "notice", "busy", busy)
            trigger(fn=None, js=f"() => {json.dumps(html)}", outputs=place)
        # An error refers to what was in the boxes, so clear it when one of them changes.
        if edits := [getattr(box, on) for box in boxes if (on := _EDITED.get(type(box)))]:
            gr.on(edits, None, outputs=place, js='() => ""')

        def act(visitor: Visitor, *values: Any) -> Updates:
            updates: Updates = {}
            try:
                if not visitor.signed_in:
                    raise InputError("Sign in with Hugging Face first.")
                choice = [self.model.read(*values[len(inputs) :])] if with_model else []
                updates = action(visitor, *values[: len(inputs)], *choice) or {}
            except GaiaError as error:
                updates[place] = render("parts", "notice", "failed", str(error))
            return dict.fromkeys(self._notices, "") | self._draw(visitor) | updates

        js = first and f"(_, ...rest) => [{first}, ...rest.slice(0, {len(boxes) - 1})]"
        self._listen(trigger, act, inputs=boxes, js=js, then=then)

    def notice_panel(self, name: str | None = None) -> gr.HTML:
        """A place for an action's error, which stays until the next action or the job's end."""
        self._notices.append(panel(name))
        return self._notices[-1]

    def table(self, name: str, open_row: Callable[[Visitor, str], None]) -> gr.HTML:
        """A panel in which a click on a row calls `open_row` with the row's `data-row`."""
        table = panel(name, script=javascript.TABLE)
        self.on(
            table.select, open_row, [gr.JSON(visible=False)], first=javascript.clicked_row(name)
        )
        table.input(fn=None, outputs=self.notice, js='() => ""')
        return table

    def on_load(self, fill: Callable[[Visitor], Updates]) -> None:
        """Call `fill` on page load only. Use it for text boxes, where `view` would erase typing."""
        self._listen(self.page.load, fill)

    def job(self, visitor: Visitor) -> Job:
        return self.jobs.latest(visitor, self.title)

    def stop(self, visitor: Visitor) -> None:
        if (job := self.job(visitor)).running:
            job.cancel.set()
            # Most jobs stop at once. Wait briefly, so that this reply can show the job as stopped.
            job.ended.wait(POLL_SECONDS / 2)

    def _draw(self, visitor: Visitor) -> Updates:
        # Draw from a copy. If the job ends meanwhile, the timer still fires once more.
        job = copy(self.job(visitor))
        return {self._timer: gr.Timer(active=self.is_busy(visitor, job))} | self.view(visitor, job)

    def _first_draw(self, visitor: Visitor) -> Updates:
        """Never stop the timer: this reply can arrive after that of a click which started a job."""
        drawn = self._draw(visitor)
        if not drawn[self._timer].active:
            del drawn[self._timer]
        return drawn

    def _tick(self, visitor: Visitor) -> Updates:
        """Redraw. When the job has ended, clear stale errors such as "This is already running"."""
        drawn = self._draw(visitor)
        return drawn if drawn[self._timer].active else dict.fromkeys(self._notices, "") | drawn

    def _listen(self, trigger: Any, respond: Callable[..., Updates], **options: Any) -> None:
        # Gradio fills the first two arguments from the session cookie, going by their types.
        def handle(
            profile: gr.OAuthProfile | None, token: gr.OAuthToken | None, *values: Any
        ) -> Updates:
            return respond(self.site.visitor(profile, token), *values)

        self._events.append((trigger, handle, options | javascript.QUIET))


def panel(name: str | None = None, *, html: str = "", script: str | None = None) -> gr.HTML:
    """A place for `render`'s output, which takes no room while it is empty."""
    return gr.HTML(
        html, elem_id=name, elem_classes="view", js_on_load=script, apply_default_css=False
    )
