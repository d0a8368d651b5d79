"""`extract_tables`, and `extract_financials` with its three methods: rules, model and hybrid."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tools.base import limits
from tools.base.document import Source
from tools.base.errors import InputError
from tools.files.read import page_numbers
from tools.finance.corrections import Corrections, corrected, corrections_for, read_corrections
from tools.finance.methods.model import Ask, ModelReader, Prompts, chosen_pages, load_prompts
from tools.finance.methods.rules import read_by_rules
from tools.finance.record import Financials
from tools.finance.statements.joining import TableReader
from tools.finance.statements.report import Report, Watch
from tools.finance.statements.scans import MAX_OCR_PAGES, locate_statements
from tools.finance.storage import LocalFile
from tools.finance.tables.table import Table
from tools.finance.text.units import whose_currency
from tools.finance.text.vocabulary import Fields, load_fields

METHODS = ("rules", "model", "hybrid")


def extract_tables(path: str | Path, pages: str | int | Iterable[int] | None = None) -> list[Table]:
    """A PDF's tables of figures, ruled or not. One that runs over a page comes back whole.

    `pages`, such as `"1,4-6"`, counts from 1. If the text layer has no table on those pages, the
    ones that are scans are read by OCR. Raises `InputError` if the file cannot be read.
    """
    with Report(path) as report:
        source = Source(Path(path), Path(), page_numbers(pages))
        chosen = sorted(source.chosen_pages(len(report.pages)))
        tables = TableReader(report).read(chosen)
        if not tables and (scans := list(filter(report.is_unreadable, chosen))):
            limits.check(report.name, len(scans), MAX_OCR_PAGES, "pages that need OCR")
            for page in scans:
                report.ocr(page)
            tables = TableReader(report).read(scans)
        text = "\n".join(map(report.text, chosen))
    codes = {sign: whose_currency(sign, text) for sign in "$¥"}
    for table in tables:
        table.columns = [
            replace(column, currency=codes.get(column.currency or "", column.currency))
            for column in table.columns
        ]
    return tables


def extract_financials(
    path: str | Path,
    *,
    method: str = "rules",
    fields: str | Path | None = None,
    ask: Ask | None = None,
    prompts: str | Path | None = None,
    corrections: str | Path | None = None,
) -> Financials:
    """A report's statements, its standard lines and the 16 keys, with where each is printed.

    `fields` is a YAML file of further lines to read. The methods `model` and `hybrid` call
    `ask(prompt, images, schema)`, and `prompts` is a YAML file for them. `corrections` is a YAML
    file of your own corrections, by default NAME.corrections.yaml beside NAME.pdf. Raises
    `InputError` if the file is damaged or locked, or has no financial statements.
    """
    extractor = Extractor.load(method, fields, prompts)
    own = read_corrections(Path(corrections)) if corrections else corrections_for(LocalFile(path))
    return extractor(path, ask, own)


@dataclass(frozen=True)
class Extractor:
    """An extraction method with its fields and prompts loaded, reusable for many reports."""

    method: str
    fields: Fields
    prompts: Prompts

    @classmethod
    def load(
        cls,
        method: str = "rules",
        fields: str | Path | None = None,
        prompts: str | Path | None = None,
    ) -> Self:
        if method not in METHODS:
            raise InputError(f"There is no method {method}. Use one of: {', '.join(METHODS)}.")
        return cls(method, load_fields(fields), load_prompts(prompts))

    @property
    def needs_model(self) -> bool:
        return self.method != "rules"

    def __call__(
        self,
        path: str | Path,
        ask: Ask | None = None,
        corrections: Corrections | None = None,
        watch: Watch | None = None,
    ) -> Financials:
        """Read one report. `watch` receives progress messages, and may raise to stop the work."""
        corrections = corrections or Corrections()
        if self.needs_model and not ask:
            raise InputError(f"The method {self.method} needs a model: pass ask=.")
        with Report(path, watch) as report:
            statements = locate_statements(report, corrections.pages)
            reading = read_by_rules(report, statements, self.fields, corrections)
            found = reading.financials if statements else None
            if ask and self.needs_model and (pages := chosen_pages(report, statements, reading)):
                model = ModelReader(report, reading, self.fields, ask, self.prompts)
                found = model.read_all(pages) if self.method == "model" else model.fill_gaps(pages)
            if found:
                return corrected(found, reading.statements, corrections, self.fields)
        raise InputError(
            f"No financial statements were found in {report.name}: "
            "no balance sheet, income statement or cash-flow statement."
        )
