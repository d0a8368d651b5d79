"""A page that asks the agent one question."""

from functools import cache

import gradio as gr

from agent import AgentConfig, AttemptError, GaiaAgent, Step
from tools import GaiaError

MAX_UPLOAD = "100mb"


def launch() -> None:
    build_page().launch(max_file_size=MAX_UPLOAD, run_history=False, theme=_theme())


def build_page() -> gr.Blocks:
    # Only text boxes show what the model wrote: Markdown would load any image that it links to.
    page = gr.Blocks(title="gaia-agent", analytics_enabled=False)
    with page:
        gr.Markdown(
            "# gaia-agent\nAsk a question that has one short answer. With no model set, the first "
            "question downloads the embedded one; the terminal shows the progress."
        )
        with gr.Row():
            with gr.Column():
                question = gr.Textbox(label="Question", lines=3, autofocus=True)
                file = gr.File(label="Attachment (optional)", height=140)
                button = gr.Button("Ask", variant="primary")
            with gr.Column():
                answer = gr.Textbox(label="Answer", interactive=False)
                steps = gr.Textbox(label="Steps", lines=10, interactive=False)
        gr.on([button.click, question.submit], ask, [question, file], [answer, steps])
    return page


def ask(question: str, file: str | None) -> tuple[str, str]:
    """The answer and the steps, or no answer and the reason."""
    if not question.strip():
        return "", "Type a question first."
    try:
        answer = _agent().answer(question, file=file)
    except GaiaError as error:
        steps = error.steps if isinstance(error, AttemptError) else []
        return "", "\n\n".join([f"No answer. {error}", *map(_describe, steps)])
    footer = f"{answer.model}, {answer.seconds:.1f} s"
    return answer.final, "\n\n".join([*map(_describe, answer.steps), footer])


@cache
def _agent() -> GaiaAgent:
    """Built by the first question, so that the page starts with no token and no network."""
    return GaiaAgent(AgentConfig.load())


def _describe(step: Step) -> str:
    return "\n".join(
        filter(None, [f"Step {step.number}", step.reply, step.observation, step.error])
    )


def _theme() -> gr.themes.Base:
    return gr.themes.Default(
        font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
