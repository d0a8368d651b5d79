import json
import os
import signal
import sys
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from tests.helpers import cli, start
from tests.tools.finance.reports import (
    ANNUAL,
    EN_COVER,
    HEIGHT,
    QUARTERLY,
    QUARTERLY_RECORD,
    TANSHIN,
    TANSHIN_RECORD,
    edited,
    pdf,
)
from tests.tools.finance.statements.test_unreadable import scanned
from tools import extract_financials
from tools.finance.display.pictures import DOUBTFUL, SOUND


def test_the_table_shows_each_value_with_its_source():
    result = cli("extract", pdf(*TANSHIN[:-1]))
    lines = [line.split() for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert ["販管費", "1,878,204", "4", "販売費及び一般管理費"] in lines
    assert "in thousands of JPY, J-GAAP, consolidated, 9 months" in result.stdout
    assert "no cash-flow" in result.stdout


@pytest.mark.slow
def test_one_bad_file_in_a_folder_does_not_stop_the_rest():
    Path("in/more").mkdir(parents=True)
    pdf(*TANSHIN, name="in/a.pdf")
    Path("in/b.pdf").write_bytes(b"broken")
    pdf(*QUARTERLY, name="in/more/c.PDF")
    result = cli("extract", "in", "in/a.pdf", "--json", "--workers", 2, "--xlsx", "book.xlsx")
    a, b, c = map(json.loads, result.stdout.splitlines())
    assert (a["file"], a["unit"], a["currency"]) == ("a.pdf", 1000, "JPY")
    assert [each["record"] for each in (a, b, c)] == [TANSHIN_RECORD, None, QUARTERLY_RECORD]
    assert "damaged" in b["error"]
    assert result.returncode == 1
    assert "[3/3]" in result.stderr
    assert str(Path("book.xlsx").absolute()) in result.stderr
    assert len(openpyxl.load_workbook("book.xlsx").sheetnames) == 8


@pytest.mark.slow
def test_bad_input_is_one_line_and_status_2():
    Path("empty").mkdir()
    for arguments, message in (
        (["absent.pdf"], "There is no file"),
        (["empty"], "There is no PDF in"),
        ([pdf(*TANSHIN), "--xlsx", "book.csv"], "must end in .xlsx"),
    ):
        result = cli("extract", *arguments)
        assert (result.returncode, result.stdout) == (2, "")
        assert message in result.stderr
        assert len(result.stderr.splitlines()) == 1


def test_own_fields_reach_the_workbook():
    Path("f.yaml").write_text("営業利益: {statement: income, labels: 営業利益}", encoding="utf-8")
    cli("extract", pdf(*TANSHIN), "--fields", "f.yaml", "--xlsx", "book.xlsx")
    summary, *_, company, _ = openpyxl.load_workbook("book.xlsx")
    sheets = [dict(zip(*each.values, strict=True)) for each in (summary, company)]
    assert [row["営業利益"] for row in sheets] == [631.307, 631307]


def test_show_outlines_the_cells_and_marks_a_failed_check():
    path = pdf(*(page.replace("5,903,418", "5,000,000") for page in TANSHIN))
    assert "Failed check: gross profit" in cli("extract", path, "--show", "seen").stdout
    names = sorted(each.name for each in Path("seen").iterdir())
    assert names == [f"report-p{page}.png" for page in (2, 3, 4, 5)]
    values = extract_financials(path).values
    with Image.open("seen/report-p4.png") as picture:
        for key, colour in (("経常利益", SOUND), ("売上原価", DOUBTFUL)):
            left, top, right, bottom = (edge * picture.height / HEIGHT for edge in values[key].box)
            around = picture.crop((left - 6, top, right + 6, bottom))
            assert colour in {each for _, each in around.getcolors(10**6)}


def test_statements_warnings_and_corrections_are_printed():
    Path("report.corrections.yaml").write_text("company: Tern Group", encoding="utf-8")
    path = pdf(*edited(ANNUAL, "CONSOLIDATED", "PARENT COMPANY"))
    printed = cli("extract", path, "--statements", "--headers", "en").stdout
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert "Repayment of debt -2,000 -2,000 0" in lines
    assert "Company Tern Group (corrected by you)" in lines
    assert "the parent company's own figures" in printed


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT.")
def test_results_and_progress_show_at_once_and_ctrl_c_keeps_them():
    scan = scanned(*[EN_COVER] * 40)
    files = pdf(*ANNUAL), scan
    with start("extract", *files, "--json", "--workers", 1, "--xlsx", "book.xlsx") as process:
        try:
            first = json.loads(process.stdout.readline())
            assert any(line.startswith("scan.pdf: OCR of page") for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert "Stopped after 1 of 2 files." in process.stderr.read()
            assert process.wait() == 1
        finally:
            process.kill()
    assert first["lines"]["capex"][0]["value"] == 5300
    assert "Tern Pumps, Inc." in openpyxl.load_workbook("book.xlsx").sheetnames


@pytest.mark.slow
def test_a_file_has_a_time_limit():
    result = cli("extract", scanned(*[EN_COVER] * 40), "--time-limit", 1)
    assert result.returncode != 0
    assert "1 second" in result.stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_name_that_is_not_utf8_reaches_the_workbook():
    Path("in").mkdir()
    name = os.fsdecode("in/決算.pdf".encode("cp932"))
    pdf(*TANSHIN).rename(name)
    result = cli("extract", "in", "--json", "--xlsx", "book.xlsx", "--show", "seen")
    assert result.returncode == 0, result.stderr
    assert Path(json.loads(result.stdout)["path"]).samefile(name)
    row = dict(zip(*openpyxl.load_workbook("book.xlsx").worksheets[-2].values, strict=True))
    assert row["Source"].endswith(".pdf, p. 2, 3, 4, 5")
