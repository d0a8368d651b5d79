"""Each file in layouts/ is an invented report, laid out and worded as one kind of real one is.

Its head gives the 16 values in the order of the keys, and `====` starts a page.
"""

from pathlib import Path

import pytest
import yaml

from tests.tools.finance.reports import TANSHIN_RECORD, pdf
from tools import extract_financials

LAYOUTS = sorted(Path(__file__).with_name("layouts").glob("*.txt"))


def typeset(layout):
    head, *pages = layout.read_text("utf-8").split("====\n")
    about = yaml.safe_load(head)
    record = dict(zip(TANSHIN_RECORD, about["record"], strict=True))
    path = pdf(*pages, name=f"{layout.stem}.pdf", column=about.get("column", 95))
    return path, record, about["unit"]


def folded(record):
    return record | {"会社名": (record["会社名"] or "").casefold()}


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda path: path.stem)
def test_every_value_is_read(layout):
    path, record, unit = typeset(layout)
    found = extract_financials(path)
    assert folded(found.to_record()) == folded(record)
    assert found.unit == unit
    assert not found.failed_checks
