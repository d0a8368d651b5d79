"""Scans, and files that give nothing."""

from pathlib import Path

import pypdf
import pypdfium2
import pytest

from tests.tools.finance.reports import (
    EN_BALANCE,
    EN_COVER,
    EN_INCOME,
    QUARTERLY_RECORD,
    TANSHIN,
    TANSHIN_RECORD,
    pdf,
)
from tools import extract_financials, extract_tables
from tools.base.errors import InputError
from tools.finance.extract import Extractor


def scanned(*pages):
    document = pypdfium2.PdfDocument(pdf(*pages))
    first, *rest = (page.render(scale=2.5).to_pil().convert("L") for page in document)
    document.close()
    first.save("scan.pdf", save_all=True, append_images=rest, resolution=180)
    return "scan.pdf"


def encrypted(password):
    writer = pypdf.PdfWriter(clone_from=pdf(*TANSHIN))
    writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write("locked.pdf")
    return "locked.pdf"


def test_a_scan_is_read_by_ocr_and_marked():
    found = extract_financials(scanned(EN_COVER, EN_BALANCE))
    for key in ("会社名", "決算期", "流動資産合計", "流動負債合計", "純資産合計"):
        assert (found.values[key].value, found.values[key].source) == (QUARTERLY_RECORD[key], "ocr")


@pytest.mark.slow
def test_a_scanned_figure_that_fails_a_check_is_withheld():
    value = extract_financials(scanned(EN_BALANCE.replace("800.3", "300.3"))).values["純資産合計"]
    assert (value.value, value.reason) == (None, "OCR read 300.3, which failed a check")


@pytest.mark.slow
def test_tables_come_from_a_scan_too():
    (table,) = extract_tables(scanned(EN_BALANCE))
    assert table.ocr
    assert table.rows[-1].values == [800.3, 690.0]


def test_a_pdf_with_no_statements():
    with pytest.raises(InputError, match=r"No financial statements were found in report\.pdf"):
        extract_financials(pdf("The balance sheet will be sent in the spring."))


@pytest.mark.parametrize("read", [extract_financials, extract_tables])
def test_damaged_locked_and_missing_files(read):
    for data in (b"", b"Dear analyst", pdf(*TANSHIN).read_bytes()[:300]):
        Path("broken.pdf").write_bytes(data)
        with pytest.raises(InputError, match=r"broken\.pdf is damaged"):
            read("broken.pdf")
    with pytest.raises(InputError, match=r"locked\.pdf is protected by a password"):
        read(encrypted("secret"))
    with pytest.raises(InputError, match="There is no file"):
        read("absent.pdf")


def test_encryption_without_a_password_is_no_obstacle():
    assert extract_financials(encrypted("")).to_record() == TANSHIN_RECORD


@pytest.mark.slow
def test_ocr_of_a_long_report_starts_beside_the_auditors_report_and_stops_early():
    scans = pypdf.PdfReader(scanned("Our people", EN_INCOME, EN_BALANCE)).pages
    cover, audit = pypdf.PdfReader(pdf(EN_COVER, "We have audited the accounts.")).pages
    writer = pypdf.PdfWriter()
    for page in (cover, cover, *[scans[0]] * 30, cover, cover, cover, audit, scans[1], scans[2]):
        writer.add_page(page)
    writer.write("long.pdf")
    notes = []
    found = Extractor.load()("long.pdf", watch=notes.append)
    assert found.values["売上高"].value == QUARTERLY_RECORD["売上高"]
    assert "read by OCR" in found.warnings[0]
    pages = [int(note.split()[3]) for note in notes if note]
    assert set(pages) == {37, 38}
