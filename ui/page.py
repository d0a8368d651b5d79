"""The page: a header and three tabs. It contacts nothing until a button is pressed."""

import os
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from tools import InputError
from ui.javascript import IGNORE_SECOND_CLICKS, QUIET, REMEMBER_THE_TAB, recall
from ui.jobs import Jobs
from ui.markup import render
from ui.model_boxes import ModelBoxes
from ui.site import Site
from ui.tabs.ask import AskTab
from ui.tabs.base import panel
from ui.tabs.course import CourseTab
from ui.tabs.extract import ExtractTab

MAX_UPLOAD = "100mb"
MAX_UPLOAD_ON_A_SPACE = "25mb"
TABS = (CourseTab, AskTab, ExtractTab)
_HOUR = 3600


def launch(site: Site, port: int | None = None) -> None:
    """Serve the page until Ctrl-C, on localhost unless a Space's variables set another address."""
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
            app_kwargs={"middleware": [] if site.space else [_only_own_hosts()]},
        )
    except OSError as error:
        raise InputError("The page's port is taken. Choose another with --port.") from error


def build_page(site: Site) -> gr.Blocks:
    page = gr.Blocks(title="gaia-agent", analytics_enabled=False, delete_cache=(_HOUR, 6 * _HOUR))
    with page:
        with gr.Row(elem_id="header"):
            with gr.Column(scale=2):
                panel(html=render("parts", "title"))
            with gr.Column(scale=2 if site.space else 3):
                model = ModelBoxes(page, site)
            if site.space:  # Outside a Space, creating this button would contact the Hub.
                gr.LoginButton(logout_value="Sign out ({})", size="md", scale=0, min_width=280)
        jobs = Jobs()
        with gr.Tabs() as tabs:
            for kind in TABS:
                kind(page, site, jobs, model)
        reopened = page.load(_reopen, gr.JSON(visible=False), tabs, js=recall("tab"), **QUIET)
        reopened.then(None, js=REMEMBER_THE_TAB)
        page.load(None, js=IGNORE_SECOND_CLICKS)
    return page


def _only_own_hosts() -> Middleware:
    """A web site could otherwise use the page, by pointing its own name at this computer."""
    hosts = ["127.0.0.1", "localhost", os.environ.get("GRADIO_SERVER_NAME") or "localhost"]
    return Middleware(TrustedHostMiddleware, allowed_hosts=hosts)


def _reopen(title: Any) -> Any:
    """Select the tab that was open before a reload."""
    return gr.Tabs(selected=title) if title in [kind.title for kind in TABS] else gr.skip()


def _theme() -> gr.themes.Base:
    """Return a theme with the system's fonts, since Gradio's default fonts load from Google."""
    return gr.themes.Default(
        primary_hue="indigo",
        neutral_hue="slate",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    ).set(block_info_text_color="*neutral_500", input_placeholder_color_dark="*neutral_400")
