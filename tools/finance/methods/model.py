"""The methods that use a model: one call turns pages into a table, and a second into JSON."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from string import Template
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter

from tools.base.errors import GaiaError, InputError
from tools.base.settings import package_data, read_yaml
from tools.finance.checks.identities import run_checks, suspects
from tools.finance.methods.evidence import verified
from tools.finance.methods.rules import NOT_IN_ENGLISH, Reading
from tools.finance.record import Financials, Value
from tools.finance.statements.report import Report
from tools.finance.statements.search import has_figures, names_a_statement
from tools.finance.statements.statement import Statements
from tools.finance.text.vocabulary import ORDINARY_PROFIT, REVISION, SPLIT, Fields

MAX_PAGES = 10
JAPANESE_ONLY = (ORDINARY_PROFIT, SPLIT, REVISION)

Ask = Callable[[str, Sequence[Any], dict[str, Any] | None], str]
"""Calls a model with a prompt, images and an optional JSON schema, and returns its reply."""


class Prompts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    table: str = ""
    record: str = ""
    keys: dict[str, str] = {}


def load_prompts(path: str | Path | None) -> Prompts:
    """Load the built-in prompts, overridden by any in the user's file."""
    usual = Prompts(**package_data(__file__, "prompts.yaml"))
    own = read_yaml(Path(path), TypeAdapter(Prompts)) if path else usual
    prompts = Prompts(
        table=own.table or usual.table,
        record=own.record or usual.record,
        keys=usual.keys | own.keys,
    )
    for name, text, needed in (
        ("table", prompts.table, "pages"),
        ("record", prompts.record, "table"),
    ):
        if needed not in Template(text).get_identifiers():
            raise InputError(f"{path}: the prompt `{name}` must hold ${needed}.")
    return prompts


class ModelReader:
    """Asks a model about one report. `reading` is what the rules found in that report."""

    def __init__(
        self, report: Report, reading: Reading, fields: Fields, ask: Ask, prompts: Prompts
    ) -> None:
        self._report, self._reading, self._fields = report, reading, fields
        self._ask, self._prompts = ask, prompts
        self._by_rules = reading.financials.values
        self._keys = [key for key in self._by_rules if reading.japanese or key not in JAPANESE_ONLY]

    def read_all(self, pages: list[int]) -> Financials:
        unasked = dict.fromkeys(self._by_rules, NOT_IN_ENGLISH)
        return self._with(unasked | self._answers(self._keys, pages))

    def fill_gaps(self, pages: list[int]) -> Financials:
        """Ask for missing and suspect values. Replace a value only if fewer checks then fail."""
        found = self._reading.financials
        doubtful = suspects(found.checks)
        empty = [key for key in self._keys if self._by_rules[key].value is None]
        wanted = [key for key in self._keys if key in empty or key in doubtful]
        answers = self._answers(wanted, pages) if wanted else {}
        answers = {key: value for key, value in answers.items() if value.value is not None}
        filled = self._with(self._by_rules | {k: v for k, v in answers.items() if k in empty})
        others = {k: v for k, v in answers.items() if v.value != self._by_rules[k].value}
        repaired = self._with(self._by_rules | others)
        return repaired if len(repaired.failed_checks) < len(filled.failed_checks) else filled

    def _with(self, values: dict[str, Value]) -> Financials:
        checks = run_checks(values, self._reading.statements)
        return replace(self._reading.financials, values=values, checks=checks)

    def _answers(self, keys: list[str], pages: list[int]) -> dict[str, Value]:
        listing = "\n".join(f"- {key}: {self._prompts.keys.get(key, key)}" for key in keys)
        text = "\n\n".join(f"## Page {page}\n{self._page_text(page)}" for page in pages)
        prompt = Template(self._prompts.table).safe_substitute(keys=listing, pages=text)
        table = self._ask(prompt, (), None)
        prompt = Template(self._prompts.record).safe_substitute(keys=listing, table=table)
        record = _object_in(self._ask(prompt, (), self._schema(keys)))
        return {
            key: verified(self._report, pages, key, self._fields.get(key), record.get(key))
            for key in keys
        }

    def _page_text(self, page: int) -> str:
        return "\n".join(" | ".join(cell.text for cell in row) for row in self._report.lines(page))

    def _schema(self, keys: list[str]) -> dict[str, Any]:
        def exactly(properties: dict[str, Any]) -> dict[str, Any]:
            closed = {"required": list(properties), "additionalProperties": False}
            return {"type": "object", "properties": properties, **closed}

        def answer(key: str) -> dict[str, Any]:
            kind = "number" if key in self._fields else "string"
            return exactly(
                {"value": {"type": [kind, "null"]}, "page": {"type": ["integer", "null"]}}
            )

        return exactly({key: answer(key) for key in keys})


def chosen_pages(report: Report, statements: Statements, reading: Reading) -> list[int]:
    """The pages to show the model, or an empty list if no page has or names a statement.

    These are the statements' pages (or else pages that name one), the cover and any cited pages.
    """
    pages = sorted({page for statement in statements.values() for page in statement.table.pages})
    pages = pages or [
        page
        for page in report.pages
        if has_figures(report.text(page)) and names_a_statement(report.text(page))
    ]
    cited = {value.page for value in reading.financials.values.values() if value.page}
    return sorted({1, *cited, *pages[:MAX_PAGES]}) if pages else []


def _object_in(reply: str) -> dict[str, Any]:
    """Find the JSON object in a reply, which may have code fences or remarks around it."""
    for brace in re.finditer(r"\{", reply):
        try:
            record: dict[str, Any] = json.JSONDecoder().raw_decode(reply, brace.start())[0]
        except json.JSONDecodeError:
            continue
        if "value" not in record:  # An object with "value" is only one entry of a truncated reply.
            return record
    raise GaiaError(f"The model's reply is not the JSON that was asked for: {reply[:80]!r}")
