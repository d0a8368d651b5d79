import json
from pathlib import Path

import openpyxl
from PIL import Image

from tests.helpers import cli
from tests.tools.finance.reports import (
    HEIGHT,
    QUARTERLY,
    QUARTERLY_RECORD,
    TANSHIN,
    TANSHIN_RECORD,
    pdf,
)
from tools import extract_financials
from tools.finance.outline import DOUBTFUL, SOUND


def test_the_table_shows_each_value_with_its_source():
    result = cli("extract", pdf(*TANSHIN[:-1]))
    lines = [line.split() for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert ["販管費", "1,878,204", "4", "販売費及び一般管理費"] in lines
    assert "in thousands of JPY, J-GAAP, consolidated, 9 months" in result.stdout
    assert "no cash-flow" in result.stdout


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
    assert len(openpyxl.load_workbook("book.xlsx").sheetnames) == 3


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
    sheets = [dict(zip(*each.values, strict=True)) for each in openpyxl.load_workbook("book.xlsx")]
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
