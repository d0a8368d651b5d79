"""The page: a header and three tabs. It contacts nothing until a button is pressed."""

from pathlib import Path

import gradio as gr

from agent.models.remote import HOSTED_DEFAULT
from tools import InputError
from ui.ask_tab import AskTab
from ui.course_tab import CourseTab
from ui.extract_tab import ExtractTab
from ui.jobs import Jobs
from ui.markup import render
from ui.site import Site
from ui.tab import panel

MAX_UPLOAD = "100mb"
MAX_UPLOAD_ON_A_SPACE = "25mb"
_HOUR = 3600


def launch(site: Site, port: int | None = None) -> None:
    """Serve the page until Ctrl-C: on loopback, unless a Space's variables say otherwise."""
    page = build_page(site)
    try:
        page.launch(
            server_port=port or None,
            max_file_size=MAX_UPLOAD_ON_A_SPACE if site.space else MAX_UPLOAD,
            theme=_theme(),
            css_paths=Path(__file__).with_name("style.css"),
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=False,
            share=False,
        )
    except OSError as error:
        raise InputError("The page's port is taken. Choose another with --port.") from error


def build_page(site: Site) -> gr.Blocks:
    page = gr.Blocks(title="gaia-agent", analytics_enabled=False, delete_cache=(_HOUR, 6 * _HOUR))
    with page:
        with gr.Row(elem_id="header"):
            with gr.Column(scale=3):
                panel(html=render("parts", "title"))
            with gr.Column(scale=2):
                model = gr.Textbox(label="Model", placeholder=_default_model(site), max_lines=1)
            if site.space:  # Anywhere else, Gradio's button asks the Hub as soon as it is made.
                gr.LoginButton(logout_value="Sign out ({})", size="md", scale=0, min_width=280)
        jobs = Jobs()
        with gr.Tabs():
            for tab in (CourseTab, AskTab, ExtractTab):
                tab(page, site, jobs, model)
    return page


def _default_model(site: Site) -> str:
    if site.space:
        return site.guest_model
    return site.config.model or f"{HOSTED_DEFAULT} if you have credit, else local"


def _theme() -> gr.themes.Base:
    """The system's fonts, since Gradio's own come from Google."""
    return gr.themes.Default(
        primary_hue="indigo",
        neutral_hue="slate",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    ).set(block_info_text_color="*neutral_500", input_placeholder_color_dark="*neutral_400")
