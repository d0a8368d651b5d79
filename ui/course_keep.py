"""The Course tab's last part: download the run, upload one, or start over."""

from collections.abc import Mapping
from pathlib import Path

import gradio as gr

from eval.course.student.run import default_folder
from tools import InputError
from ui import browser, run_zip
from ui.course_state import CourseState
from ui.markup import render
from ui.site import Visitor
from ui.tab import Tab, Updates, panel


class KeepSection:
    def __init__(self, tab: Tab, states: Mapping[Path, CourseState]) -> None:
        self._tab, self._states, site = tab, states, tab.site
        with gr.Accordion("Keep your run", open=bool(site.space)):
            folder = None if site.space else default_folder(site.client)
            text = render("course", "keep", folder, site.client.official, run_zip.KEPT_ON_A_SPACE)
            panel(html=text)
            with gr.Row(elem_classes="toolbar"):
                download = gr.Button("Download the run")
                upload = gr.UploadButton("Upload a run", file_types=[".zip"], elem_id="upload-run")
                start_over = gr.Button("Start over")
            notice = tab.notice_panel("keep-notice")
            self._earlier = gr.File(
                label="Your earlier runs, the newest first",
                file_count="multiple",
                interactive=False,
                visible=False,
                elem_id="run-zip",
            )
        # Each click makes a new zip. JavaScript then downloads it and clears this hidden box.
        self._zip = gr.File(visible=False)
        save = {"inputs": self._zip, "outputs": self._zip, "js": browser.DOWNLOAD}
        tab.on(download.click, self.download, notice=notice, then=save)
        tab.on(upload.upload, self.replace_run, [upload], notice=notice)
        tab.on(start_over.click, self.replace_run, notice=notice)
        tab.on_load(self._offer_earlier)
        self.shown = [self._earlier, self._zip]

    def download(self, visitor: Visitor) -> Updates:
        with self._states[visitor.folder].lock:
            return {self._zip: str(run_zip.pack(visitor.folder))}

    def replace_run(self, visitor: Visitor, file: str | None = None) -> Updates:
        """Replace the run with an uploaded one, or clear it. Offer the old run for download."""
        with (state := self._states[visitor.folder]).lock:
            if self._tab.job(visitor).running:
                raise InputError("Stop the job first.")
            keep = not self._tab.site.space
            if file:
                run_zip.unpack(Path(file), visitor.folder, keep=keep)
            else:
                run_zip.clear(visitor.folder, keep=keep)
            state.reset()
            self._tab.jobs.forget(visitor, self._tab.title)
            return self._offer_earlier(visitor)

    def _offer_earlier(self, visitor: Visitor) -> Updates:
        """List the earlier runs' zips, also after a reload. A Space keeps no other copy."""
        files = [str(file) for file in run_zip.earlier(visitor.folder)]
        return {self._earlier: gr.File(files or None, visible=bool(files))}
