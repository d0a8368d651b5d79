"""Reports of invented companies, typeset from plain text.

A line is `label | cell | cell`. The label is set at the left, indented by its spaces, and the cells
flush right. A cell that starts with `^` is centred over itself and the empty cells after it. A line
that starts with `~` follows the last at half the usual distance.

`python -m tests.tools.finance.reports FILE` writes the sample task's report.
"""

# ruff: noqa: RUF001 (reports are set in full-width characters)

import sys
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

JAPANESE = "HeiseiMin-W3"  # Not embedded, like the fonts of many filings.
pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE))
WIDTH, HEIGHT, MARGIN, SIZE, PITCH = 595, 842, 45, 9, 14


class LetterByLetter(Canvas):
    """Some programs make an object of each character."""

    def drawString(self, x, y, text):  # noqa: N802 (ReportLab's name)
        for character in text:
            super().drawString(x, y, character)
            x += self.stringWidth(character)

    def drawRightString(self, x, y, text):  # noqa: N802
        self.drawString(x - self.stringWidth(text), y, text)


def pdf(*pages, name="report.pdf", column=95, setter=Canvas):
    """A page is a text, or a pair of them to set side by side."""
    canvas = setter(str(name), invariant=True)
    for page in pages:
        panels = [page] if isinstance(page, str) else page
        canvas.setPageSize((WIDTH * len(panels), HEIGHT))
        for index, panel in enumerate(panels):
            _typeset(canvas, panel, WIDTH * index, HEIGHT - MARGIN - 5 * index, column)
        canvas.showPage()
    canvas.save()
    return Path(name)


def _typeset(canvas, text, left, y, column):
    canvas.setFont(JAPANESE if max(text, default=" ") >= "　" else "Helvetica", SIZE)
    for line in text.strip("\n").split("\n"):
        y -= PITCH * 0.4 if line.startswith("~") else PITCH
        label, *cells = line.removeprefix("~").split("|")
        canvas.drawString(left + MARGIN + 9 * (len(label) - len(label.lstrip())), y, label.strip())
        cells = [cell.strip() for cell in cells]
        for index, cell in enumerate(cells):
            right = left + WIDTH - MARGIN - column * (len(cells) - 1 - index)
            if cell.startswith("^"):
                span = next(
                    (i for i, c in enumerate(cells[index + 1 :]) if c), len(cells) - index - 1
                )
                canvas.drawCentredString(right + column * span / 2 - 15, y, cell[1:])
                continue
            for part in reversed(cell.split("  ")):  # Separate objects, as △ and ※1 often are.
                canvas.drawRightString(right, y, part)
                right -= canvas.stringWidth(part) + 1


COVER = """
2026年３月期 第３四半期決算短信〔日本基準〕（連結）
上 場 会 社 名 株式会社みなと計器 | 上場取引所 東
コード番号 0000
（百万円未満切捨て）
１．2026年３月期第３四半期の連結業績（2025年４月１日～2025年12月31日）
| 売上高 | 営業利益 | 経常利益
| 百万円 | 百万円 | 百万円
2026年３月期第３四半期 | 8,412 | 631 | 655
2025年３月期第３四半期 | 7,905 | 540 | 561

（注）直近に公表されている配当予想からの修正の有無：無
（注）直近に公表されている業績予想からの修正の有無：有
この会社は架空のものです。
"""
ASSETS = """
（１）四半期連結貸借対照表
| （単位：千円）
| 前連結会計年度 | 当第３四半期
| (2025年３月31日) | (2025年12月31日)
資産の部
 流動資産
  現金及び預金 | 2,104,500 | 2,377,120
  受取手形及び売掛金 | 1,830,210 | 1,912,448
  貸倒引当金 | △  4,100 | △  3,900
  流動資産合計 | 3,930,610 | 4,285,669
 固定資産
  有形固定資産合計 | 2,450,000 | 2,391,305
  無形固定資産 | 88,000 | 79,210
  固定資産合計 | 2,538,000 | 2,470,516
 資産合計 | 6,468,610 | 6,756,185
"""
LIABILITIES = """
| （単位：千円）
| 前連結会計年度 | 当第３四半期
| (2025年３月31日) | (2025年12月31日)
負債の部
 流動負債
  買掛金 | 1,420,300 | 1,502,871
  流動負債合計 | 1,420,300 | 1,502,871
 固定負債
  長期借入金 | 250,000 | －
  固定負債合計 | 250,000 | －
 負債合計 | 1,670,300 | 1,502,871
純資産の部
  株主資本合計 | 4,700,310 | 5,150,113
  非支配株主持分 | 98,000 | 103,200
 純資産合計 | 4,798,310 | 5,253,313
負債純資産合計 | 6,468,610 | 6,756,185
"""
FLOW_HEADER = """
| （単位：千円）
| 前第３四半期 | 当第３四半期
| (自 2024年４月１日 | (自 2025年４月１日
| 至 2024年12月31日) | 至 2025年12月31日)"""
INCOME = f"""
（２）四半期連結損益計算書{FLOW_HEADER}
売上高 | 7,905,114 | 8,412,930
売上原価 | 5,610,002 | 5,903,418
売上総利益 | 2,295,112 | 2,509,511
販売費及び一般管理費 | ※１  1,754,870 | ※１  1,878,204
営業利益 | 540,242 | 631,307
営業外収益
 受取利息 | 21,005 | 24,110
経常利益 | 561,247 | 655,417
税金等調整前四半期純利益 | 561,247 | 650,002
法人税等 | 170,100 | 195,000
四半期純利益 | 391,147 | 455,002
"""
CASH_FLOW = f"""
（３）四半期連結キャッシュ・フロー計算書{FLOW_HEADER}
営業活動によるキャッシュ・フロー
 税金等調整前四半期純利益 | 561,247 | 650,002
 減価償却費 | 140,000 | 152,318
 営業活動によるキャッシュ・フロー | 701,247 | 802,320
投資活動によるキャッシュ・フロー
 連結の範囲の変更を伴う子会社株式の取得による
~| △  310,000 | △  279,700
~ 支出
 投資活動によるキャッシュ・フロー | △  310,000 | △  279,700
財務活動によるキャッシュ・フロー
 長期借入金の返済による支出 | △  50,000 | △  250,000
 財務活動によるキャッシュ・フロー | △  50,000 | △  250,000
現金及び現金同等物の増減額（△は減少） | 341,247 | 272,620
現金及び現金同等物の四半期末残高 | 2,050,000 | 2,377,120
"""
TANSHIN = (COVER, ASSETS, LIABILITIES, INCOME, CASH_FLOW)
TANSHIN_RECORD = {
    "会社名": "株式会社みなと計器",
    "決算期": "2026年3月期 第3四半期",
    "売上高": 8412930,
    "売上原価": 5903418,
    "販管費": 1878204,
    "経常利益": 655417,
    "流動資産合計": 4285669,
    "固定資産合計": 2470516,
    "流動負債合計": 1502871,
    "固定負債合計": 0,
    "純資産合計": 5253313,
    "営業活動キャッシュフロー": 802320,
    "投資活動キャッシュフロー": -279700,
    "財務活動キャッシュフロー": -250000,
    "株式分割の有無": "無",
    "予想修正の有無": "有",
}

EN_COVER = """
FORM 10-Q
HARBOUR GAUGES, INC.
(Exact name of registrant as specified in its charter)
Harbour Gauges, Inc. is an invented company.
"""
EN_INCOME = """
CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions, except number of shares which are in thousands)
| ^Three Months Ended | | ^Nine Months Ended |
| September 30, | September 30, | September 30, | September 30,
| 2025 | 2024 | 2025 | 2024
Net sales:
 Products | $  410.5 | $  390.0 | $  1,201.5 | $  1,150.0
 Services | 90.0 | 85.0 | 260.2 | 240.0
  Total net sales | 500.5 | 475.0 | 1,461.7 | 1,390.0
Cost of sales | 300.0 | 290.0 | 880.4 | 850.0
Gross margin | 200.5 | 185.0 | 581.3 | 540.0
Selling, general and
 administrative expenses | 120.0 | 110.0 | 350.1 | 330.0
Operating income | 80.5 | 75.0 | 231.2 | 210.0
Net income | 60.0 | 55.0 | 170.0 | 160.0
"""
EN_BALANCE = """
CONDENSED CONSOLIDATED BALANCE SHEETS
(In millions)
| September 30, | December 31,
| 2025 | 2024
Current assets:
 Cash and cash equivalents | $  310.0 | $  280.0
 Receivables, net of allowance of $12 and $10 | 420.3 | 400.0
  Total current assets | 730.3 | 680.0
Property and equipment, net | 900.0 | 880.0
  Total assets | $  1,630.3 | $  1,560.0
Current liabilities:
 Accounts payable | 330.0 | 320.0
  Total current liabilities | 330.0 | 320.0
Long-term debt | 500.0 | 550.0
  Total liabilities | 830.0 | 870.0
  Total stockholders' equity | 780.3 | 672.0
Noncontrolling interests | 20.0 | 18.0
  Total equity | 800.3 | 690.0
"""
EN_CASH_FLOW = """
CONDENSED CONSOLIDATED STATEMENTS OF CASH FLOWS
(In millions)
| ^Nine Months Ended September 30, |
| 2025 | 2024
Net income | 170.0 | 160.0
Net cash provided by operating activities | 250.0 | 230.0
Net cash used in investing activities | (110.0) | (90.0)
Net cash provided by (used in) financing activities | (108.5) | 12.0
Effect of exchange rate changes on cash | (1.5) | —
Net increase in cash and cash equivalents | 30.0 | 152.0
"""
QUARTERLY = (EN_COVER, EN_INCOME, EN_BALANCE, EN_CASH_FLOW)
QUARTERLY_RECORD = dict.fromkeys(TANSHIN_RECORD) | {
    "会社名": "Harbour Gauges, Inc.",
    "決算期": "2025-09-30",
    "売上高": 1461.7,
    "売上原価": 880.4,
    "販管費": 350.1,
    "流動資産合計": 730.3,
    "流動負債合計": 330.0,
    "純資産合計": 800.3,
    "営業活動キャッシュフロー": 250.0,
    "投資活動キャッシュフロー": -110.0,
    "財務活動キャッシュフロー": -108.5,
}

ANNUAL_COVER = """
FORM 10-K
For the fiscal year ended December 31, 2025
Tern Pumps, Inc.
(Exact name of registrant as specified in its charter)
"""
ANNUAL_INCOME = """
CONSOLIDATED STATEMENTS OF INCOME
(In thousands, except share and per share amounts)
| ^Year Ended December 31, | |
| 2025 | 2024 | 2023
Net sales | $  91,250 | $  84,310 | $  77,020
Other revenue | 1,130 | 990 | 870
Total revenues | 92,380 | 85,300 | 77,890
Cost of sales | (55,140) | (51,220) | (49,900)
Gross profit | 37,240 | 34,080 | 27,990
Selling, general and administrative | (24,510) | (23,870) | (29,100)
Operating income (loss) | 12,730 | 10,210 | (1,110)
Interest expense | (1,420) | (1,510) | (1,330)
Income (loss) before income taxes | 11,310 | 8,700 | (2,440)
Income tax (expense) benefit | (2,610) | (1,950) | 520
Net income (loss) | 8,700 | 6,750 | (1,920)
Less: net income attributable to noncontrolling interests | 210 | 180 | 40
Net income (loss) attributable to Tern Pumps, Inc. | 8,490 | 6,570 | (1,960)
Earnings (loss) per share:
 Basic | $  1.70 | $  1.32 | $  (0.40)
 Diluted | $  1.66 | $  1.29 | $  (0.40)
Weighted average shares outstanding:
 Basic | 4,994,118 | 4,977,273 | 4,900,000
 Diluted | 5,114,458 | 5,093,023 | 4,900,000
See accompanying notes.
"""
ANNUAL_BALANCE = """
CONSOLIDATED BALANCE SHEETS
(In thousands)
| ^December 31, |
| 2025 | 2024
Current assets:
 Cash and cash equivalents | 14,215 | 11,870
 Accounts receivable, net | 12,640 | 11,905
 Inventories | 9,310 | 8,775
  Total current assets | 36,165 | 32,550
Property and equipment, at cost | 58,400 | 53,100
Less accumulated depreciation | (24,130) | (20,920)
Property and equipment, net | 34,270 | 32,180
Accounts receivable | 1,500 | 1,400
  Total assets | 71,935 | 66,130
Current liabilities:
 Accounts payable | 7,420 | 6,980
 Accrued expenses | 4,115 | 3,860
  Total current liabilities | 11,535 | 10,840
Long-term debt | 18,000 | 20,000
  Total liabilities | 29,535 | 30,840
Common stock, $0.01 par value per share | 50 | 50
Retained earnings | 41,240 | 34,340
Noncontrolling interests | 1,110 | 900
  Total equity | 42,400 | 35,290
  Total liabilities and equity | 71,935 | 66,130
See accompanying notes.
"""
ANNUAL_CASH_FLOW = """
CONSOLIDATED STATEMENTS OF CASH FLOWS
(In thousands)
| ^Year Ended December 31, | |
| 2025 | 2024 | 2023
Operating activities:
 Net income (loss) | 8,700 | 6,750 | (1,920)
 Depreciation | 3,210 | 3,050 | 2,980
 Amortization of intangible assets | 410 | 430 | 450
 Amortization of debt issuance costs | 35 | 35 | 35
 Changes in working capital | (1,175) | (640) | 1,310
  Net cash provided by operating activities | 11,180 | 9,625 | 2,855
Investing activities:
 Purchases of property and equipment | (5,300) | (4,720) | (3,610)
 Proceeds from sales of property and equipment | 115 | 60 | 25
  Net cash used in investing activities | (5,185) | (4,660) | (3,585)
Financing activities:
 Repayment of debt | (2,000) | (2,000) | —
 Dividends paid to noncontrolling interests | — | (15) | —
 Dividends paid | (1,590) | (1,480) | (1,390)
  Net cash used in financing activities | (3,590) | (3,495) | (1,390)
Effect of exchange rates on cash | (60) | 25 | (10)
Net increase (decrease) in cash and cash equivalents | 2,345 | 1,495 | (2,130)
Cash and cash equivalents at beginning of year | 11,870 | 10,375 | 12,505
Cash and cash equivalents at end of year | 14,215 | 11,870 | 10,375
See accompanying notes.
"""
ANNUAL = (ANNUAL_COVER, ANNUAL_INCOME, ANNUAL_BALANCE, ANNUAL_CASH_FLOW)


def edited(pages, *changes):
    """The pages with each `old, new` of `changes` replaced."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert any(old in page for page in pages), old
        pages = [page.replace(old, new) for page in pages]
    return pages


def annual(year, name="Tern Pumps, Inc.", restated=0):
    """A report whose figures follow from their year, so that the reports of all years agree.

    `restated` is added to the sales of the year before. Labels and rows change in 2025.
    """

    def line(label, figure, count=3):
        figures = (figure(past) for past in range(year, year - count, -1))
        return f"{label} | " + " | ".join(f"{f:,}" if f >= 0 else f"({-f:,})" for f in figures)

    def sales(past):
        return sales_in(past) + (restated if past == year - 1 else 0)

    def costs(past):
        return 50_321 + 1_013 * (past - 2020)

    def closure(past):
        return {2024: 1_217}.get(past, 0)

    def profit(past):
        return sales(past) - costs(past) - closure(past) - 20_117

    def cash(past):
        return 10_319 + 2_117 * (past - 2020)

    years = " | ".join(map(str, range(year, year - 3, -1)))
    flows = f"(In thousands of U.S. dollars)\n| ^Year Ended December 31, | |\n| {years}"
    income = [
        line("Net sales" if year < 2025 else "Revenues", sales),
        line("Cost of sales", costs),
        line("Gross profit", lambda past: sales(past) - costs(past)),
        line("Selling, general and administrative", lambda _: 20_117),
        *([line("Plant closure", closure)] if year >= 2024 else []),
        line("Operating income", profit),
        line("Income tax expense", lambda _: 3_011),
        line("Net income", lambda past: profit(past) - 3_011),
        "Basic earnings per share | "
        + " | ".join(f"{(profit(past) - 3_011) / 5000:.2f}" for past in range(year, year - 3, -1)),
    ]
    balance = [
        line("Cash and cash equivalents", cash, 2),
        line("Inventories", lambda _: 9_311, 2),
        line("Total current assets", lambda past: cash(past) + 9_311, 2),
        line("Property and equipment, net", lambda _: 30_127, 2),
        line("Total assets", lambda past: cash(past) + 39_438, 2),
        line("Total liabilities", lambda _: 20_213, 2),
        line("Total equity", lambda past: cash(past) + 19_225, 2),
    ]
    cash_flow = [
        line("Net cash provided by operating activities", lambda past: past + 7_117),
        line("Net cash used in investing activities", lambda past: -past - 3_000),
        line("Net cash used in financing activities", lambda _: -2_000),
        line("Net increase in cash", lambda _: 2_117),
    ]
    return (
        ANNUAL_COVER.replace("2025", str(year)).replace("Tern Pumps, Inc.", name),
        "\n".join(["CONSOLIDATED STATEMENTS OF INCOME", flows, *income]),
        "CONSOLIDATED BALANCE SHEETS\n(In thousands of U.S. dollars)\n| ^December 31, |\n"
        + "\n".join([f"| {year} | {year - 1}", *balance]),
        "\n".join(["CONSOLIDATED STATEMENTS OF CASH FLOWS", flows, *cash_flow]),
    )


def sales_in(year):
    return 80_000 + 3_119 * (year - 2020)


if __name__ == "__main__":
    pdf(*TANSHIN, name=sys.argv[1])
