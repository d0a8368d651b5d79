"""Extract: earnings reports in; their figures, outlined pages and a workbook out."""

import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from tools.base.errors import InputError
from tools.finance.batch import Batch, Outcome
from tools.finance.extract import Extractor
from tools.finance.storage import LocalFile
from tools.finance.workbook import save_workbook
from ui.jobs import Job
from ui.markup import render
from ui.site import Visitor
from ui.tab import Tab, Updates, panel

MAX_PDFS = 100
MAX_PDFS_ON_A_SPACE = 10


@dataclass
class Upload:
    """The job's subject. Its pictures and workbook are deleted when the next upload replaces it."""

    reports: list[Outcome]
    opened: int | None = None
    """The index of the report that the visitor chose."""
    output: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)

    @property
    def shown(self) -> Outcome | None:
        if self.opened is not None:
            return self.reports[self.opened]
        return next((report for report in self.reports if report.financials), None)


class ExtractTab(Tab):
    title = "Extract"

    def build(self) -> list[Any]:
        with gr.Row():
            with gr.Column(scale=2):
                files = gr.File(
                    label="Earnings reports (PDF)",
                    file_count="multiple",
                    height=170,
                    elem_id="pdfs",
                )
                with gr.Row():
                    self.extract_button = gr.Button("Extract", variant="primary")
                    self.stop_button = gr.Button("Stop", interactive=False)
            with gr.Column(scale=3):
                self.status = panel("extract-status")
                self.reports = self.table("reports", self.open_report)
                self.workbook = gr.File(
                    label="Workbook", interactive=False, visible=False, elem_id="workbook"
                )
        with gr.Row():
            with gr.Column():
                self.figures = panel("figures")
            with gr.Column():
                self.pages = gr.Gallery(
                    label="Where they are printed",
                    preview=True,
                    object_fit="contain",
                    height="min(760px, 135vw)",
                    buttons=["download", "fullscreen"],
                    interactive=False,
                    visible=False,
                    elem_id="pages",
                )
        self.on(self.extract_button.click, self.extract, [files])
        self.on(self.stop_button.click, self.stop)
        buttons = [self.extract_button, self.stop_button]
        return [*buttons, self.status, self.reports, self.workbook, self.figures, self.pages]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        upload: Upload | None = job.subject
        reports, shown = (upload.reports, upload.shown) if upload else ([], None)
        # Not while it runs, since each tick would turn back to the first page.
        pictures = shown.pictures if shown and not job.running else []
        return {
            self.extract_button: gr.Button(interactive=not job.running),
            self.stop_button: gr.Button(interactive=job.running),
            self.status: render("parts", "state", job),
            self.reports: render("extract", "reports", reports, shown),
            self.workbook: gr.File(job.result, visible=bool(job.result)),
            self.figures: render("extract", "figures", shown),
            self.pages: gr.Gallery(pictures, visible=bool(pictures), selected_index=0),
        }

    def extract(self, visitor: Visitor, files: list[str] | None) -> None:
        visitor.require_sandbox()
        limit = MAX_PDFS_ON_A_SPACE if self.site.space else MAX_PDFS
        if not files:
            raise InputError("Add a PDF first.")
        if len(files) > limit:
            raise InputError(f"That is {len(files)} files. The limit is {limit} at a time.")
        upload = Upload([Outcome(LocalFile(file)) for file in files])
        self.jobs.start(visitor, self.title, partial(_extract, upload), upload)

    def open_report(self, visitor: Visitor, number: str) -> None:
        if upload := self.job(visitor).subject:
            upload.opened = {str(i + 1): i for i in range(len(upload.reports))}.get(number)


def _extract(upload: Upload, job: Job) -> None:
    """The job's result is the workbook, which holds what was read even if the job is stopped."""
    output = Path(upload.output.name)
    files = [report.file for report in upload.reports]
    batch = Batch(Extractor.load(), show=output, cancel=job.cancel)
    job.note = f"Read 0 of {len(files)}"
    for count, outcome in enumerate(batch.run(files, workers=1), 1):
        upload.reports[files.index(outcome.file)] = outcome
        job.note = f"Read {count} of {len(files)}"
    if found := [report.financials for report in upload.reports if report.financials]:
        save_workbook(output / "financials.xlsx", found)
        job.result = str(output / "financials.xlsx")
