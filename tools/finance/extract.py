"""`extract_financials`, with its three methods: rules, model and hybrid."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tools.base.errors import InputError
from tools.finance.corrections import Corrections, corrected, corrections_for, read_corrections
from tools.finance.methods.model import Ask, ModelReader, Prompts, chosen_pages, load_prompts
from tools.finance.methods.rules import read_by_rules
from tools.finance.record import Financials
from tools.finance.statements.report import Report, Watch
from tools.finance.statements.scans import locate_statements
from tools.finance.storage import LocalFile
from tools.finance.text.vocabulary import Fields, load_fields

METHODS = ("rules", "model", "hybrid")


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
            if not statements and not self.needs_model:
                raise _no_statements(report)
            reading = read_by_rules(report, statements, self.fields, corrections)
            found = reading.financials if statements else None
            if ask and self.needs_model and (pages := chosen_pages(report, statements, reading)):
                model = ModelReader(report, reading, self.fields, ask, self.prompts)
                found = model.read_all(pages) if self.method == "model" else model.fill_gaps(pages)
            if not found:
                raise _no_statements(report)
            return corrected(found, reading.statements, corrections, self.fields)


def _no_statements(report: Report) -> InputError:
    return InputError(
        f"No financial statements were found in {report.name}: "
        "no balance sheet, income statement or cash-flow statement."
    )
