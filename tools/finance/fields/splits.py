"""Whether a Japanese report mentions a recent split of the issuer's own shares."""

import re
from datetime import date

from tools.finance.record import Value
from tools.finance.statements.cover import NO, YES, printed_at
from tools.finance.statements.report import Report
from tools.finance.tables.page import text_of
from tools.finance.text.periods import Period, as_date, shifted, western
from tools.finance.text.wording import pattern, plain

REACH = 120  # The most characters between a split's date and the mention of the split.
_GLOSS = re.compile(r"\([^()]*(?:含む|同じ|いう|いいます)。?\)")  # Its 。 is not a sentence end.
_DATE = re.compile(r"(\d{4})年(\d\d?)月(?:(\d\d?)日)?")


def share_split(report: Report, company: str, period: Period) -> Value:
    """有 (yes) if a split takes effect on or after the first day of the prior fiscal year."""
    if period.end is None:
        return Value(reason="the report's date was not found")
    since = shifted(period.end, -12 - (period.months or 12))
    for page in report.pages:
        if "割" not in report.text(page):
            continue
        text = western(plain(report.text(page)).replace(" ", ""))
        text = _GLOSS.sub("", text)
        for mention in pattern("splits", "mention").finditer(text):
            before = text[: mention.start()].rpartition("。")[2][-REACH:]
            is_own = _is_own(before, company, text)
            if is_own and _is_recent(before, text[mention.end() :], since):
                lines = report.lines(page)
                line = next((line for line in lines if "分割" in text_of(line)), lines[0])
                return printed_at(report, page, line, YES)
    return Value(NO, reason="the report tells of no split since the prior fiscal year began")


def _is_own(before: str, company: str, page_text: str) -> bool:
    short = company.replace("株式会社", "(株)")
    before = before.replace(company, "当社").replace(short, "当社") if company else before
    subject = re.split(r"当社(?!の?(?:連結)?子会社|が保有)", before)
    if pattern("splits", "other_company").search(subject[-1]):
        return False
    return len(subject) > 1 or not pattern("splits", "shareholdings").search(page_text)


def _is_recent(before: str, after: str, since: date) -> bool:
    if pattern("splits", "restated").search(before):
        return True
    if dated := pattern("splits", "dated_after").match(after):
        before = dated[0]
    dates = [
        as_date(int(found[1]), int(found[2]), int(found[3] or 1))
        for found in _DATE.finditer(before)
        if 1 <= int(found[2]) <= 12
        and not pattern("splits", "not_effective").match(before[found.end() :])
    ]
    return bool(dates) and dates[-1] > since and not pattern("splits", "hypothetical").match(after)
