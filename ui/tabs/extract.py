"""The Extract tab: show earnings reports' figures, statements and pages, and make a workbook."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from tools.base.errors import InputError
from tools.base.temporary import TemporaryFolder
from tools.finance.batch.reports import Batch, Outcome
from tools.finance.corrections import SUFFIXES, Corrections, corrections_names, read_corrections
from tools.finance.display.line_groups import by_periods
from tools.finance.display.pictures import caption
from tools.finance.extract import Extractor
from tools.finance.storage import LocalFile
from tools.finance.workbook import save_workbook
from ui.jobs import Job
from ui.markup import render
from ui.site import Visitor
from ui.tabs.base import Tab, Updates, panel

MAX_PDFS = 100
MAX_PDFS_ON_A_SPACE = 10
LANGUAGES = {"Japanese": "ja", "English": "en"}


@dataclass
class Upload:
    """One upload, kept as `job.subject`. The next upload deletes its pictures and workbook."""

    reports: list[Outcome]
    corrections: dict[str, Corrections]
    """Keyed by the name of the corrections file."""
    headers: str
    """The language of the workbook that is offered."""
    workbooks: dict[str, str] = field(default_factory=dict)
    """A path for each language."""
    opened: int | None = None
    """The index of the report that the visitor chose."""
    output: TemporaryFolder = field(default_factory=TemporaryFolder)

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
                self.headers = gr.Radio(
                    list(LANGUAGES.items()),
                    value="ja",
                    label="The workbook's headers",
                    elem_id="headers",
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
        self.statements = panel("statements")
        self.on(self.extract_button.click, self.extract, [files, self.headers])
        self.on(self.headers.input, self.choose_language, [self.headers])
        self.on_load(self._restore_language)
        self.on(self.stop_button.click, self.stop)
        buttons = [self.extract_button, self.stop_button]
        results = [self.headers, self.workbook, self.figures, self.pages, self.statements]
        return [*buttons, self.status, self.reports, *results]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        upload: Upload | None = job.subject
        reports, shown = (upload.reports, upload.shown) if upload else ([], None)
        # Show no pages while the job runs, because each refresh would jump back to the first page.
        found = shown.financials if shown and not job.running else None
        pictures = (
            [(page, caption(page, found)) for page in shown.pictures] if shown and found else []
        )
        groups = list(by_periods(found)) if found else []
        workbook = upload.workbooks.get(upload.headers) if upload else None
        return {
            self.extract_button: gr.Button(interactive=not job.running),
            self.stop_button: gr.Button(interactive=job.running),
            self.status: render("parts", "state", job),
            self.reports: render("extract", "reports", reports, shown, job),
            self.workbook: gr.File(workbook, visible=bool(workbook)),
            self.figures: render("extract", "figures", shown),
            self.statements: render("extract", "statements", found, groups),
            self.pages: gr.Gallery(pictures, visible=bool(pictures), selected_index=0),
        }

    def extract(self, visitor: Visitor, uploads: list[str] | None, headers: str) -> None:
        visitor.require_sandbox()
        limit = MAX_PDFS_ON_A_SPACE if self.site.space else MAX_PDFS
        own = [Path(path) for path in uploads or () if path.endswith(SUFFIXES)]
        files = [path for path in uploads or () if not path.endswith(SUFFIXES)]
        if not files:
            raise InputError("Add a PDF first.")
        if len(files) > limit:
            raise InputError(f"That is {len(files)} files. The limit is {limit} at a time.")
        reports = {name: Path(file).name for file in files for name in corrections_names(file)}
        if strays := {path.name for path in own} - reports.keys():
            raise InputError(f"Add the report that {min(strays)} belongs to.")
        corrections = {reports[path.name]: read_corrections(path) for path in own}
        if len(corrections) < len(own):
            raise InputError("A report has two files of corrections. Keep one.")
        upload = Upload([Outcome(LocalFile(file)) for file in files], corrections, headers)
        self.jobs.start(visitor, self.title, partial(_extract, upload), upload)

    def choose_language(self, visitor: Visitor, headers: str) -> None:
        if upload := self.job(visitor).subject:
            upload.headers = headers

    def _restore_language(self, visitor: Visitor) -> Updates:
        upload = self.job(visitor).subject
        return {self.headers: upload.headers if upload else gr.skip()}

    def open_report(self, visitor: Visitor, number: str) -> None:
        if upload := self.job(visitor).subject:
            upload.opened = {str(i + 1): i for i in range(len(upload.reports))}.get(number)


def _extract(upload: Upload, job: Job) -> None:
    """Read the reports, and make a workbook in each language, even if the job is stopped."""
    output = upload.output.path
    files = [report.file for report in upload.reports]
    batch = Batch(Extractor.load(), show=output, cancel=job.cancel)
    batch.corrections = lambda file: upload.corrections.get(file.name, Corrections())
    batch.progress = lambda file, note: setattr(job, "note", f"{file.name}: {note}")
    job.note = f"Read 0 of {len(files)}"
    for count, outcome in enumerate(batch.run(files, workers=1), 1):
        upload.reports[files.index(outcome.file)] = outcome
        job.note = f"Read {count} of {len(files)}"
    if found := [report.financials for report in upload.reports if report.financials]:
        for language in LANGUAGES.values():
            (folder := output / language).mkdir()
            save_workbook(folder / "financials.xlsx", found, language)
            upload.workbooks[language] = str(folder / "financials.xlsx")
