"""Files that were once misread. Some belong to other projects, so they are not kept here.

They are in TEST_DATA/files.
"""

import shutil
from pathlib import Path

import pytest

from tests.helpers import TEST_DATA, needs_data
from tests.tools.files.tables.test_tables import load
from tools.base.document import Source
from tools.files.parse import parse

FOLDER = TEST_DATA / "files"
pytestmark = needs_data("files")

TEXTS = {
    "rowspan.docx": "| Hillside | Plums | 9 |",
    "resumed_list.docx": "4. Log the reading",
    "equation.docx": r"The fee is $\frac{3}{8}$ of",
    "superscript.docx": "10^3 litres and cost 250^1 euros",
    "superscript.pptx": "10^3 litres",
    "superscript.pdf": "10^3 litres",
    "double_strike.docx": "~~700~~650",
    "checkbox.docx": "Paid: ☒",
    "alternate_content.pptx": "The quota is 48 crates.",
    "pie3d.pptx": "| Pears | 14 |\n| Plums | 9 |\n| Figs | 5 |",
    "chart_na.pptx": "| Plums | #N/A |\n| Figs | 5 |",
    "scatter.pptx": "| 120 | 14 |\n| 340 | 9 |\n| 560 | 5 |",
    "chart_dates.pptx": "in thousands\n| Category | Crates |\n|---|---|\n| 2024-03-01 | 14 |",
    "strict.xlsx": "| Pears | 14 |",
    "formats.xlsx": "| 0.045 (4.5%) | 1200 (€1,200.00) |",
    "hidden.xlsx": "| 3 (hidden) | Plums |",
    "form.pdf": "Crates ordered:  48",
    "right_aligned.pdf": "| Ashby | 7 | Yes | Gas |",
    "mail.eml": "Rechnung für März\n\nDer Betrag ist 1250 €.",
    "crates.parquet": "| Plums | 9 |",
    "crates.sqlite": "| Plums | 9 |",
    "strict_iso_paths.xlsx": "| Item | Thickness |",
    "any_sheets.xlsb": "| 3 | 5 | 6 |",
    "minimal_package.xlsx": "BKG_NUM",
    "test.epub": "# Chapter 2",
    "empty_s_attribute.xlsx": "| Sophia | 2 |",
    "issue_419.xlsx": "| Hello |",
    "docx_external_image.docx": "(This picture is not in the file.)",
    "issue-848.pdf": "## Page 8\nThe movie opens",
    "date.xls": "255:10:10",
    "has_x000D_.xlsx": "| ABC DEF |",
    "xlsx_01.xlsx": "Chart (scatter)",
    "word_tables.docx": "| Cell 2.0 | Merged Cell 1.1 2.1 | Cell 2.2 |",
    "docx_list_resumed_numbering.docx": "3. Third",
    "list_after_num_headers.docx": "## 1. Glosario",
    "equations.docx": r"\frac{m\lambda}{a}",
    "checkboxes.docx": "☒☐☒",
    "shp-shapes.pptx": "SmartArt:\n- shapes[5]",
    "greek_heading_styles.doc": "## Verifizierung",
    "text_document_01.odt": "# heading level 1.0",
    "odf_presentation_01.odp": "## Slide 2: Second slide title",
    "test_outlook_msg.msg": "Subject: Test Email Message\n\nThis is the body",
    "test.rtf": "This is a Sample RTF File\n\nIt is",
    "eml_with_attachment.eml": "This is a test attachment file.",
    "issue-842-example.pdf": "ANHUI ANLI ARTIFICIAL LEATHER CO.,LTD.",
    "HTMLvOTSLv7.pdf": "| 1 | 4 | 20 |",
}
COLUMNS = {
    "side_note.xlsx": ("Crates", [14, 9, 5, 2]),
    "two_tables.xlsx": ("Crates", [14, 9, 5, 2]),
    "no_header.csv": ("column2", [14, 9, 5]),
    "total_label.xlsx": ("Crates", [14, 9]),
    "total_then_note.xlsx": ("Crates", [14, 9]),
    "total_product.csv": ("Stations", [14, 9, 5]),
    "hidden_first_sheet.xlsx": ("Crates", [14]),
    "merged.xlsx": ("Orchard", ["Hillside", "Hillside", "Riverside"]),
    "versions.csv": ("Release", ["3.1", "3.10", "3.2"]),
    "german_text.xlsx": ("Kisten", [1500, 9]),
    "money.csv": ("Price", [1200.5, 9, 30]),
    "one_long_row.csv": ("column3", [None, "late", None]),
    "ragged_header.csv": ("Crates", [14, 9, 5]),
    "two_row_header.csv": ("Crates Plums", [9, 1]),
    "csv-too-many-columns.csv": ("1", ["a"] * 4),
}


def copied(name):
    return Path(shutil.copy(next(FOLDER.rglob(name)), Path.cwd()))


@pytest.mark.parametrize("name", TEXTS)
def test_the_text(name):
    assert TEXTS[name] in parse(Source(copied(name), Path.cwd(), ocr=False)).text


@pytest.mark.parametrize("name", COLUMNS)
def test_the_frame(name):
    column, values = COLUMNS[name]
    assert load(copied(name).name)[0][0][column] == values
