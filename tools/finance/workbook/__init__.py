"""The Excel workbook."""

from tools.finance.workbook.book import Saved, Workbook, save_workbook

__all__ = ["Saved", "Workbook", "save_workbook"]
