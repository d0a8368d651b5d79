"""The tools that read tables and financial statements from PDFs."""

from functools import lru_cache
from typing import Any

from smolagents import Tool

from agent.toolbox.file_reader import FileReader
from agent.toolbox.paging import PagedTool
from tools.base.workspace import Workspace
from tools.files.read import page_numbers

HINT = (
    "[This is a financial report. extract_financials({path!r}) returns its three statements and "
    "standard lines by period, which a search for words finds poorly.]\n"
)


@lru_cache(4)  # Each part and search of a file asks again.
def financial_report_hint(path: str, text: str) -> str:
    """A line that names `extract_financials`, for a PDF with the titles of two statements."""
    if not path.lower().endswith(".pdf"):
        return ""
    from tools.finance.text.wording import statements_named

    return HINT.format(path=path) if len(statements_named(text)) > 1 else ""


def finance_tools(
    files: FileReader, workspace: Workspace, observation_chars: int, brief: bool = False
) -> list[Tool]:
    """Make the two tools. `brief`, for small models, leaves out `lines` and `statements`."""

    def extract_financials(path: str) -> dict[str, Any]:
        """Returns a financial report's figures as printed, in a dict with Japanese keys such as
        売上高 (sales) and 経常利益. It also has unit, currency, pages and warnings, which you
        should read. `lines` has each printed one of revenue, cost_of_sales, gross_profit,
        operating_income, interest_expense, pretax_income, income_tax, net_income, eps_basic,
        eps_diluted, cash, receivables, inventories, current_assets, ppe, total_assets, payables,
        current_liabilities, total_liabilities, equity, operating_cash_flow, investing_cash_flow,
        financing_cash_flow, depreciation_amortization, capex and dividends_paid, as a list of
        dicts with value, unit, period, page and label, newest period first. An amount is value
        times unit, and costs are positive. `statements` has the whole income, balance and
        cash_flow tables, in the form of extract_tables.

        Args:
            path: A PDF in the working folder.
        """
        from tools.finance.batch import confined

        file = workspace.resolve(path)
        return dict(files.call(file, confined.figures, file, not brief, timeout=confined.TIMEOUT))

    def extract_tables(path: str, pages: str | None = None) -> list[dict[str, Any]]:
        """Returns a PDF's tables: dicts with title, unit, label_header, columns and rows. A row has
        a label, which is its first cell, and values, which are numbers or text.

        Args:
            path: A PDF in the working folder.
            pages: Only these pages, such as '1,4-6'.
        """
        from tools.finance.batch import confined

        file, numbers = workspace.resolve(path), page_numbers(pages)
        return list(files.call(file, confined.tables, file, numbers, timeout=confined.TIMEOUT))

    functions = extract_financials, extract_tables
    return [PagedTool(function, observation_chars, files) for function in functions]
