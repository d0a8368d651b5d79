"""Excel workbooks: the values on every sheet."""

import warnings
from contextlib import closing
from datetime import datetime, time
from pathlib import Path

from tools.files.document import Document
from tools.files.grid import titled_table


def read(path: Path, name: str) -> Document:
    import openpyxl

    sheets: list[str] = []
    loads: list[str] = []
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # noqa: SIM117
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record the wrong size.
                cells = [[_text(value) for value in row] for row in sheet.values]
                table, header, count = titled_table(cells)
                if not table:
                    continue
                sheets.append(f"## Sheet {sheet.title!r}, {count} rows\n{table}")
                which = f", sheet_name={sheet.title!r}" * (len(book.worksheets) > 1)
                skip = f", skiprows={header}" * (header > 0)
                loads.append(
                    f"df{len(loads) + 1 if loads else ''} = pd.read_excel({name!r}{which}{skip})"
                )
    load = "\n".join(["import pandas as pd", *loads[:5]])
    return Document("\n\n".join(sheets), "workbook", load, tuple(sheets))


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return "" if value is None else str(value)
