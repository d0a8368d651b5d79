# ruff: noqa: RUF001 (reports are set in full-width characters)

import json
import sys
from datetime import date
from pathlib import Path

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.helpers import start
from tests.tools.finance.reports import (
    ASSETS,
    CASH_FLOW,
    COVER,
    HEIGHT,
    INCOME,
    LIABILITIES,
    QUARTERLY,
    QUARTERLY_RECORD,
    TANSHIN,
    TANSHIN_RECORD,
    LetterByLetter,
    pdf,
)
from tools import extract_financials
from tools.base.errors import InputError
from tools.finance.record import Financials

WITHOUT_FONTS = """
import ctypes, json, pypdfium2.raw as pdfium
from tools import extract_financials
folders = (ctypes.c_char_p * 2)(b"no-fonts-here", None)
config = pdfium.FPDF_LIBRARY_CONFIG(version=2)
config.m_pUserFontPaths = ctypes.cast(folders, type(config.m_pUserFontPaths))
pdfium.FPDF_DestroyLibrary()
pdfium.FPDF_InitLibraryWithConfig(config)
print(json.dumps(extract_financials("report.pdf").to_record()))
"""


def changed(old, new):
    assert any(old in page for page in TANSHIN)
    return extract_financials(pdf(*(page.replace(old, new) for page in TANSHIN)))


def test_a_japanese_report():
    found = extract_financials(pdf(*TANSHIN))
    assert list(found.to_record().items()) == list(TANSHIN_RECORD.items())
    assert (found.unit, found.currency, found.standard) == (1000, "JPY", "J-GAAP")
    assert (found.period_end, found.months, found.consolidated) == (date(2025, 12, 31), 9, True)
    assert Financials.from_dict(json.loads(json.dumps(found.to_dict()))) == found


def test_an_english_report():
    found = extract_financials(pdf(*QUARTERLY))
    assert found.to_record() == QUARTERLY_RECORD
    assert (found.unit, found.currency, found.standard) == (1_000_000, "USD", "US GAAP")
    assert all(each.reason for each in found.values.values() if each.value is None)


def test_a_value_says_where_it_is_printed():
    value = extract_financials(pdf(*TANSHIN)).values["販管費"]
    assert (value.page, value.label, value.source) == (4, "販売費及び一般管理費", "text")
    assert (value.unit, value.currency) == (1000, "JPY")
    left, top, right, bottom = value.box
    characters = pypdfium2.PdfDocument("report.pdf")[3].get_textpage()
    inside = characters.get_text_bounded(left + 1, HEIGHT - bottom, right, HEIGHT - top)
    assert inside.strip() == "1,878,204"


@pytest.mark.parametrize("setter", [Canvas, LetterByLetter])
def test_signs_and_digits_survive_on_a_machine_without_fonts(setter):
    pdf(*TANSHIN, setter=setter)
    with start("-c", WITHOUT_FONTS, command=[sys.executable]) as process:
        output, errors = process.communicate(timeout=60)
    assert json.loads(output or "null") == TANSHIN_RECORD, errors


def test_text_that_is_set_letter_by_letter():
    for pages, record in ((TANSHIN, TANSHIN_RECORD), (QUARTERLY, QUARTERLY_RECORD)):
        assert extract_financials(pdf(*pages, setter=LetterByLetter)).to_record() == record


def test_a_statement_of_an_earlier_period_gives_no_number():
    earlier = INCOME.replace("2024", "2023").replace("2025", "2024")
    found = extract_financials(pdf(COVER, ASSETS, LIABILITIES, earlier))
    assert (found.values["売上高"].value, found.values["純資産合計"].value) == (None, 5253313)


def test_the_parents_statements_do_not_fill_a_gap_in_the_groups():
    own = [page.replace("連結", "") for page in TANSHIN[1:]]
    found = extract_financials(pdf(*TANSHIN[:-1], *own))
    assert (found.consolidated, found.values["営業活動キャッシュフロー"].value) == (True, None)


def test_a_missing_statement_gives_nulls_with_the_reason():
    value = extract_financials(pdf(*TANSHIN[:-1])).values["営業活動キャッシュフロー"]
    assert (value.value, value.reason) == (None, "no cash-flow statement was found")


def test_the_consolidated_statements_beat_the_parents_wherever_they_stand():
    own = [page.replace("連結", "").replace(",", "1,", 9) for page in TANSHIN[1:]]
    for pages in ([*TANSHIN, *own], [COVER, *own, *TANSHIN[1:]]):
        assert extract_financials(pdf(*pages)).to_record() == TANSHIN_RECORD


def test_truncation_passes_the_checks_and_a_real_gap_is_reported():
    found = extract_financials(pdf(*TANSHIN))
    assert [check.difference for check in found.checks[:5]] == [-1, 0, 0, 1, 0]
    assert not found.failed_checks
    (failed,) = changed("5,903,418", "5,903,518").failed_checks
    assert str(failed) == "gross profit = 売上高 - 売上原価 is off by 99"


@pytest.mark.parametrize(
    ("sentence", "flag"),
    [
        (
            "当社は、2024年４月１日付で普通株式１株につき２株の割合で株式分割を行っております。",
            "有",
        ),
        ("当社は、2026年４月１日付で株式分割を行う予定です。", "有"),
        ("前連結会計年度の期首に当該株式分割が行われたと仮定して算定しております。", "有"),
        ("当社は、2024年３月１日付で株式分割を行っております。", "無"),
        ("株式会社ほかの商事は、2025年４月１日付で株式分割を行っております。", "無"),
        ("2025年４月１日以降、当社が株式分割を行う場合は、行使価額を調整する。", "無"),
        ("当社は、2025年４月１日付で吸収分割を行っております。", "無"),
    ],
)
def test_only_a_recent_split_of_its_own_shares_counts(sentence, flag):
    assert changed("この会社は架空のものです。", sentence).to_record()["株式分割の有無"] == flag


def test_the_dividend_line_is_not_the_revision_flag():
    cover = COVER.replace("：無", "：有").replace(
        "業績予想からの修正の有無：有", "業績予想からの修正の有無：無"
    )
    assert extract_financials(pdf(cover, *TANSHIN[1:])).to_record()["予想修正の有無"] == "無"


def test_a_filing_gets_its_period_from_the_dates():
    cover = "【提出書類】 四半期報告書\n【会社名】 株式会社みなと計器"
    record = extract_financials(pdf(cover, ASSETS, LIABILITIES, INCOME, CASH_FLOW)).to_record()
    assert record == TANSHIN_RECORD | {"予想修正の有無": "無"}


def with_fields(text):
    Path("fields.yaml").write_text(text, encoding="utf-8")
    return extract_financials(pdf(*TANSHIN), fields="fields.yaml")


def test_a_user_adds_fields():
    found = with_fields(
        "営業利益: {statement: income, labels: [営業利益, Operating income]}\n"
        "cash: {statement: balance, labels: [/現金.*/]}"
    )
    assert found.to_record() == TANSHIN_RECORD | {"営業利益": 631307, "cash": 2377120}
    assert (
        extract_financials(pdf(*QUARTERLY), fields="fields.yaml").values["営業利益"].value == 231.2
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "line 1, is not valid YAML"),
        ("a: {statement: profit, labels: [x]}", "a.statement"),
        ("a: {statement: income}", "a.labels"),
        ("a: {statement: income, labels: ['/(/']}", "not a regular expression"),
        ("会社名: {statement: income, labels: [x]}", "Use another name"),
        ("Notes: {statement: balance, labels: [x]}", "Notes is a column of the workbook"),
    ],
)
def test_a_bad_file_of_fields_names_the_fault(text, message):
    with pytest.raises(InputError, match=message):
        with_fields(text)
