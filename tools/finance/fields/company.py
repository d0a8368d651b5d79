"""The issuer's legal name."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from tools.finance.record import Value
from tools.finance.statements.cover import cover_lines, printed_at
from tools.finance.statements.report import Report
from tools.finance.statements.statement import Statements
from tools.finance.tables.page import text_of
from tools.finance.text.wording import WORDING, pattern, plain
from tools.pdf.geometry.boxes import Line

FRONT_PAGES = 12
HEAD_LINES = 5
_NAME_WORD = re.compile(r"(?:[A-Z\dÀ-Þ]|[a-z]{1,3}[A-Z])[\w&.'\u2019!-]*,?|&|and|of|de|la|du|the")


def japanese_name(report: Report) -> Value:
    for page, line in cover_lines(report):
        if named := pattern("cover", "company").search(text_of(line).replace(" ", "")):
            return printed_at(report, page, line, named[1].replace("(株)", "株式会社"))
    for page, line in cover_lines(report):
        # A name may be letter-spaced, and then it is the whole line.
        spaced = sum(len(cell.text) == 1 for cell in line) > 2
        for text in [text_of(line)] if spaced else [plain(cell.text) for cell in line]:
            name = re.sub(r"\([\dA-Z]{4,6}\).*| ", "", text).replace("(株)", "株式会社")
            form = pattern("cover", "company_form").search(name)
            if form and len(form[0]) < len(name) < 40 and not re.search("[。、]|取引所", name):
                return printed_at(report, page, line, name)
    return Value(reason="the first pages name no company")


def english_name(report: Report, statements: Statements) -> Value:
    """The name on an SEC cover or above a statement, or else the most frequent company name."""
    for page in report.pages[:FRONT_PAGES]:
        is_cover = pattern("cover", "registrant").search(" ".join(report.text(page).split()))
        if is_cover and (line := _registrant(report.lines(page))):
            name = text_of(line).strip("_ ")
            # Restore a final full stop that follows a space: the layout step drops lone dots.
            if re.search(rf"{re.escape(name)} \.(?! ?\.)", report.text(page)):
                name += "."
            return printed_at(report, page, line, _usual_case(name, report))
    for statement in statements.values():
        for line in report.lines(statement.table.page)[:HEAD_LINES]:
            if group := pattern("cover", "with_subsidiaries").match(text_of(line)):
                return printed_at(report, statement.table.page, line, _usual_case(group[1], report))
    headings = [line for statement in statements.values() for line in statement.table.heading]
    votes: Counter[str] = Counter()
    wrapped: Counter[str] = Counter()
    seen: dict[str, tuple[str, int]] = {}
    last = max((statement.table.pages[-1] for statement in statements.values()), default=0)
    for page in report.pages[: max(last + 3, FRONT_PAGES)]:
        for name, weight, is_wrapped in _names_in(report.text(page)):
            key = _key(name)
            tally = wrapped if is_wrapped else votes
            tally[key] += weight + 2 if page == 1 else weight
            if any(name in line for line in headings):
                tally[key] += 3
            if key not in seen or (seen[key][0].isupper() and not name.isupper()):
                seen[key] = name, page
    # The end of the line before counts as part of a name only if the name is also on one line.
    votes.update({key: count for key, count in wrapped.items() if key in votes})
    if not votes:
        return Value(reason="no name with a legal form, such as Inc. or plc, is printed")
    name, page = seen[_fullest(votes.most_common(1)[0][0], votes)]
    cells = [cell for line in report.lines(page) for cell in line if name in plain(cell.text)]
    return printed_at(report, page, cells[:1], name) if cells else Value(name, page)


def _fullest(tail: str, votes: Counter[str]) -> str:
    """Extend `tail` to a longer name for as long as that name has most of its votes.

    "Group plc" grows to "Example Group plc", but not to the rare "Dear Example Group plc".
    """
    longer = max(
        (key for key in votes if key.endswith(f" {tail}")), key=votes.__getitem__, default=""
    )
    return _fullest(longer, votes) if votes[longer] > 0.55 * votes[tail] else tail


def _usual_case(name: str, report: Report) -> str:
    """Replace a name in capitals with its mixed-case spelling, if the report has one."""
    spellings = (
        re.findall(re.escape(name), report.text_read(), re.IGNORECASE) if name.isupper() else []
    )
    return next((str(spelling) for spelling in spellings if not spelling.isupper()), name)


def _registrant(lines: list[Line]) -> Line | None:
    """Find the name above the "exact name of registrant" caption, or below it in a table."""
    for index, line in enumerate(lines):
        if not index or not pattern("cover", "registrant").search(text_of(line)):
            continue
        above = text_of(lines[index - 1]).strip("_ ")
        if len(above) > 2 and not pattern("cover", "boilerplate").search(above):
            # Of several registrants, the first is the parent, whose statements come first.
            while index > 1 and _is_a_name(text_of(lines[index - 2])):
                index -= 1
            return lines[index - 1]
        for cell in (cell for below in lines[index + 1 : index + 5] for cell in below):
            if _is_a_name(cell.text):
                return [cell]
    return None


def _is_a_name(text: str) -> bool:
    return any(form.end() == len(text) for form in _legal_form().finditer(text))


def _key(name: str) -> str:
    return re.sub(r"[.,]", "", name.lower())


@cache
def _legal_form() -> re.Pattern[str]:
    return re.compile(rf" (?:{WORDING['cover']['legal_form']})(?![\w-])")


def _names_in(text: str) -> Iterator[tuple[str, int, bool]]:
    """The capitalised words before a legal form, and each shorter ending of them.

    With each come its weight, and whether it starts on the line before.
    """
    for form in _legal_form().finditer(text):
        lead = text[max(form.start() - 80, 0) : form.start()]
        before, on_its_line = lead.split(), len(lead.rpartition("\n")[2].split())
        after = " ".join(text[form.end() : form.end() + 50].split())
        if _is_anothers(" ".join(before), after):
            continue
        is_issuer = pattern("cover", "names_the_issuer").match(after.replace("(", " (", 1).strip())
        weight = 6 if is_issuer else 1
        for count in range(1, min(len(before), 7) + 1):
            word, is_wrapped = before[-count], count > on_its_line
            if count == 1 and pattern("cover", "lower_case_name").fullmatch(word + form[0]):
                yield word + form[0], weight, is_wrapped
                break
            if not _NAME_WORD.fullmatch(word) or (count > 1 and word.endswith(",")):
                break
            if count > 1 and pattern("cover", "before_a_name").fullmatch(word):
                break
            name = plain(" ".join(before[-count:]) + form[0])
            if pattern("cover", "not_the_issuer").search(name):
                break
            is_vague = all(map(pattern("cover", "not_a_name").match, before[-count:]))
            if not is_vague and not word.islower() and word != "&":
                yield name, weight, is_wrapped


def _is_anothers(before: str, after: str) -> bool:
    """Whether the words around a legal form show a former name, an auditor, or a longer form."""
    return bool(
        _legal_form().match(f" {after.lstrip(', ')}")  # As in Example Corporation Limited.
        or pattern("cover", "former_name").search(re.sub(r"(?: [A-Z&]\S*)+$", "", before))
        or pattern("cover", "before_an_auditor").search(before)
        or pattern("cover", "after_an_auditor").match(after)
    )
