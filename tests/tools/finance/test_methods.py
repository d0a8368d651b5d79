"""The model's replies are scripted, so these test the plumbing and not its accuracy."""

import json
from pathlib import Path

import pytest

from tests.helpers import cli
from tests.tools.finance.reports import TANSHIN, TANSHIN_RECORD, pdf
from tools import extract_financials
from tools.base.errors import GaiaError, InputError

PAGES = dict(zip(TANSHIN_RECORD, [1, 1, 4, 4, 4, 4, 2, 2, 3, 3, 3, 5, 5, 5, 1, 1], strict=True))
RIGHT = {key: {"value": value, "page": PAGES[key]} for key, value in TANSHIN_RECORD.items()}


class Ask:
    def __init__(self, record):
        self.reply = record if isinstance(record, str) else json.dumps(record)
        self.calls = []

    def __call__(self, prompt, images, schema):
        self.calls.append((prompt, schema))
        return self.reply if schema else "| the table |"


def report(old="", new=""):
    return pdf(*(page.replace(old, new) for page in TANSHIN))


def test_the_model_makes_a_table_and_then_fills_a_schema(provider):
    provider.script("| the table |", json.dumps(RIGHT))
    result = cli("extract", report(), "--json", "--method", "model", *provider.flags)
    found = json.loads(result.stdout)
    assert (found["record"], found["unit"]) == (TANSHIN_RECORD, 1000)
    assert {each["source"] for each in found["values"].values()} == {"model"}
    table, record = provider.requests
    assert "8,412,930" in str(table["messages"])
    assert "| the table |" in str(record["messages"])
    assert record["response_format"]["json_schema"]["schema"]["required"] == list(RIGHT)


def test_hybrid_asks_only_for_what_the_rules_left_empty(provider):
    provider.script("| the table |", json.dumps(RIGHT))
    path = report("販売費及び一般管理費", "諸経費")
    found = json.loads(cli("extract", path, "--json", "--method", "hybrid", *provider.flags).stdout)
    assert found["record"] == TANSHIN_RECORD
    assert [key for key, each in found["values"].items() if each["source"] == "model"] == ["販管費"]
    assert found["values"]["販管費"]["label"] == "諸経費"
    assert provider.requests[1]["response_format"]["json_schema"]["schema"]["required"] == [
        "販管費"
    ]


def test_hybrid_asks_nothing_when_the_rules_suffice():
    ask = Ask(RIGHT)
    assert extract_financials(report(), method="hybrid", ask=ask).to_record() == TANSHIN_RECORD
    assert not ask.calls


def test_hybrid_replaces_a_value_only_if_that_mends_a_check():
    path = report("売上原価 |", "売上原価 | 1,000 | 2,000\n原価の総額 |")
    assert extract_financials(path).failed_checks
    repaired = extract_financials(path, method="hybrid", ask=Ask(RIGHT))
    assert (repaired.to_record(), repaired.failed_checks) == (TANSHIN_RECORD, [])
    no_better = Ask(RIGHT | {"売上原価": {"value": 24110, "page": 4}})
    assert extract_financials(path, method="hybrid", ask=no_better).values["売上原価"].value == 2000


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("売上高", {"value": 8412931, "page": 4}),
        ("売上高", {"value": 8412930, "page": 2}),
        ("売上高", {"value": 8412930, "page": 99}),
        ("売上高", {"value": 412930, "page": 4}),
        ("売上高", 8412930),
        ("投資活動キャッシュフロー", {"value": 279700, "page": 5}),
        ("会社名", {"value": "株式会社ほかの商事", "page": 1}),
    ],
)
def test_what_is_not_printed_on_the_cited_page_does_not_count(key, answer):
    found = extract_financials(report(), method="model", ask=Ask(RIGHT | {key: answer}))
    assert found.to_record() == TANSHIN_RECORD | {key: None}
    assert "not printed" in found.values[key].reason


def test_a_reply_may_be_fenced_but_not_cut_off():
    fenced = Ask(f"Here it is:\n```json\n{json.dumps(RIGHT)}\n```")
    assert extract_financials(report(), method="model", ask=fenced).to_record() == TANSHIN_RECORD
    with pytest.raises(GaiaError, match="not the JSON"):
        extract_financials(report(), method="model", ask=Ask(json.dumps(RIGHT)[:200]))


def test_prompts_can_be_varied():
    Path("prompts.yaml").write_text("table: Be brief. $pages", encoding="utf-8")
    ask = Ask(RIGHT)
    extract_financials(report(), method="model", ask=ask, prompts="prompts.yaml")
    assert ask.calls[0][0].startswith("Be brief. ## Page 1")
    Path("prompts.yaml").write_text("table: Be brief.", encoding="utf-8")
    with pytest.raises(InputError, match=r"must hold \$pages"):
        extract_financials(report(), method="model", ask=ask, prompts="prompts.yaml")


@pytest.mark.parametrize(("method", "message"), [("model", "needs a model"), ("x", "no method x")])
def test_a_method_that_cannot_run_is_refused(method, message):
    with pytest.raises(InputError, match=message):
        extract_financials(report(), method=method)
