import re

import pytest

from agent import AgentConfig, GaiaAgent
from eval import load_tasks
from tests.helpers import ROOT, Scripted, code, final
from tests.tools.finance.reports import ANNUAL, TANSHIN, TANSHIN_RECORD, pdf
from tools import extract_financials


def test_the_agent_computes_with_both_tools():
    model = Scripted(
        code(
            "figures = extract_financials('report.pdf')\n"
            "rows = extract_tables('report.pdf', pages='4')[0]['rows']\n"
            "profit = next(row['values'][1] for row in rows if row['label'] == '営業利益')\n"
            "final_answer((figures['売上高'] - profit) * figures['unit'])"
        )
    )
    assert GaiaAgent(model=model)("How much were the costs?", file=pdf(*TANSHIN)) == "7781623000"


def test_the_agent_gets_the_lines_and_the_statements():
    model = Scripted(
        code(
            "found = extract_financials('report.pdf')\n"
            "assert found['warnings'] == []\n"
            "rows = found['statements']['balance']['rows']\n"
            "debt = next(row['values'][1] for row in rows if row['label'] == 'Long-term debt')\n"
            "final_answer(debt + found['lines']['capex'][1]['value'])"
        )
    )
    assert GaiaAgent(model=model)("How much were both?", file=pdf(*ANNUAL)) == "24720"


def test_a_model_that_is_set_to_the_small_tier_gets_only_the_keys():
    model = Scripted(final("'statements' in extract_financials('report.pdf')"))
    solver = GaiaAgent(AgentConfig(tier="small"), model=model)
    assert solver("Are the statements there?", file=pdf(*ANNUAL)) == "No"


def test_reading_a_financial_report_mentions_the_tool_and_reading_another_pdf_does_not():
    for pages, is_mentioned in ((ANNUAL, True), (TANSHIN, True), (["Our balance sheet"], False)):
        model = Scripted(code("print(read_file('report.pdf', search='2025'))"), final("'none'"))
        GaiaAgent(model=model)("What were the sales?", file=pdf(*pages))
        assert ("extract_financials('report.pdf')" in model.calls[1][-1]) == is_mentioned


def test_the_tools_stay_inside_the_workspace():
    outside = pdf(*TANSHIN).absolute()
    model = Scripted(code(f"print(extract_financials({str(outside)!r}))"), final("'none'"))
    GaiaAgent(model=model)("What were the sales?")
    assert "working folder" in model.calls[1][-1]
    assert "8412930" not in model.calls[1][-1]


def test_the_sample_has_a_financial_task():
    files = [task.file for task in load_tasks("sample") if task.file and task.file.suffix == ".pdf"]
    (report,) = (file for file in files if file.read_bytes() == pdf(*TANSHIN).read_bytes())
    assert extract_financials(report).to_record() == TANSHIN_RECORD


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        ("What were the net sales (売上高) of the period?", ["売上高"]),
        ("What was the cost of sales?", ["売上原価"]),
        ("経常利益はいくらですか", ["経常利益"]),
        ("Who is the auditor?", []),
    ],
)
def test_a_tiny_model_is_shown_only_the_key_that_is_asked_for(question, keys):
    """It copies the example, whatever the question is."""
    model = Scripted(final("1 + 1"))
    report = ROOT / "eval/sample/2023/validation/earnings.pdf"
    GaiaAgent(AgentConfig(tier="tiny"), model=model)(question, file=report)
    assert re.findall(r'\.pdf"\)\["(\w+)"\]', model.calls[0][-1]) == keys
