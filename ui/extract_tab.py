"""Extract: earnings reports in; their figures, outlined pages and a workbook out."""

import shutil
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from agent.errors import check_cancelled
from tools.base.errors import InputError, MediaModelError
from tools.base.workspace import Workspace
from tools.finance import confined
from tools.finance.record import Financials
from tools.finance.workbook import save_workbook
from tools.sandbox.worker import Worker
from ui.jobs import Job
from ui.markup import render
from ui.site import Visitor
from ui.tab import Tab, Updates, panel

MAX_PDFS = 100
MAX_PDFS_ON_A_SPACE = 10


@dataclass
class Report:
    """An uploaded PDF, and what came of it."""

    path: Path
    found: Financials | None = None
    pictures: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass
class Batch:
    """The job's subject. Its pictures and workbook go when the next batch replaces it."""

    reports: list[Report]
    opened: Report | None = None
    output: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)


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
        batch: Batch | None = job.subject
        reports = batch.reports if batch else []
        shown = (batch and batch.opened) or next((each for each in reports if each.found), None)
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
        batch = Batch([Report(Path(file)) for file in files])
        self.jobs.start(visitor, self.title, partial(_extract, batch), batch)

    def open_report(self, visitor: Visitor, number: str) -> None:
        if batch := self.job(visitor).subject:
            batch.opened = {str(n): each for n, each in enumerate(batch.reports, 1)}.get(number)


def _extract(batch: Batch, job: Job) -> None:
    """The job's result is the workbook, which holds what was read even if the job is stopped."""
    output = Path(batch.output.name)
    try:
        for number, report in enumerate(batch.reports, 1):
            job.note = f"Reading {report.path.name} ({number} of {len(batch.reports)})"
            try:
                _read(report, output / str(number), job)
            except (InputError, MediaModelError) as error:
                report.error = str(error)
    finally:
        if found := [report.found for report in batch.reports if report.found]:
            save_workbook(output / "financials.xlsx", found)
            job.result = str(output / "financials.xlsx")


def _read(report: Report, output: Path, job: Job) -> None:
    """In a confined child, since a stranger's PDF can hang or crash the parser."""
    check = partial(check_cancelled, job.cancel)
    with closing(Workspace()) as workspace, closing(Worker(workspace.root, check)) as worker:
        pdf = workspace.add(report.path)
        data = worker.call(confined.financials, pdf, workspace.root, timeout=confined.TIMEOUT)
        output.mkdir()
        report.pictures = [
            str(shutil.copy(workspace.resolve(picture), output)) for picture in data["pictures"]
        ]
    report.found = Financials.from_dict(data | {"file": report.path.name})
