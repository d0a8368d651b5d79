"""Exercise 5: the extractor reads a new field, `research`, from income statements."""

import pytest
from reportlab.pdfgen.canvas import Canvas

from tools import extract_financials


def write_report(path, *lines):
    """An invented income statement, with `lines` among its expenses."""
    rows = [
        ("", "2026", "2025"),
        ("Net sales", "9,400", "8,100"),
        ("Cost of sales", "5,200", "4,600"),
        ("Gross profit", "4,200", "3,500"),
        *lines,
        ("Selling, general and administrative", "1,500", "1,400"),
        ("Operating income", "1,960", "1,490"),
        ("Income before income taxes", "1,900", "1,450"),
        ("Provision for income taxes", "400", "300"),
        ("Net income", "1,500", "1,150"),
    ]
    page = Canvas(str(path))
    page.drawString(60, 790, "Larkspur Instruments, Inc.")
    page.drawString(60, 770, "Consolidated Statements of Operations")
    page.drawString(60, 750, "(in thousands of US dollars)")
    page.drawRightString(520, 720, "Year ended December 31,")
    for number, (label, *figures) in enumerate(rows):
        page.drawString(60, 700 - 20 * number, label)
        for right, figure in zip((440, 520), figures, strict=True):
            page.drawRightString(right, 700 - 20 * number, figure)
    page.save()
    return path


@pytest.mark.parametrize(
    ("label", "printed", "expected"),
    [
        ("Research and development", "740", 740),
        ("Research and development expenses", "(740)", 740),
        ("R&D expenses", "740", 740),
        ("Research grants received", "740", None),
    ],
)
def test_the_cost_of_research_is_read(handed_in, tmp_path, label, printed, expected):
    report = write_report(tmp_path / "report.pdf", (label, printed, "610"))
    record = extract_financials(report, fields=handed_in("fields.yaml")).to_record()
    assert record["research"] == expected
    assert record["売上高"] == 9400
