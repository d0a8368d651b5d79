"""Decide whether a reformatted answer still says what its draft said.

The model in `final_format_pass` sees no evidence, so anything that it adds is a guess. Its reply
is accepted only if code can derive it from the draft. Both have been through `coerce_answer`.
"""

import re
from decimal import Decimal

from agent.postprocess import terms
from agent.postprocess import vocabulary as known
from agent.postprocess.dates import asked_layout, dates_in
from agent.postprocess.demands import demands
from agent.postprocess.lists import asks_sorted, is_sorted_as_asked, split_items
from agent.postprocess.numbers import as_number, numbers_in, roundings
from agent.postprocess.wording import mentions, wants

_SCALE = rf"\b(?:in|how many|number of) ({'|'.join(known.SCALES)})s?\b"
_ASKS_LAYOUT = r"\bformat|\bform\b|\blayout|\biso\b|\bwrit\w+ (?:it )?as\b|\blike\b|\be\.g\."
# A number with its unit, or in words. "Pier 39", "12 Monkeys" and "10-14" do not match.
_MEASURE = re.compile(
    r"(?:(?i:about|approximately|roughly) |[~≈])?-?(?:[A-Z]{3} |[$€£¥])?[\d.,]+(?:e[-+]?\d+)?"
    r"(?: ?(?:[a-z%°][^\s,;]*+|[A-Z]{1,3}\b)){0,3}|[A-Za-z][a-z -]+"
)


def could_change(question: str, draft: str) -> bool:
    """Whether any acceptable reply would differ from `draft`. If not, the call is skipped."""
    asked = demands(question)
    if _is_quotation(question, draft):
        return False
    if draft != _in_asked_case(question, draft):
        return True
    if asked.yes_no:
        return draft.capitalize() not in ("Yes", "No")
    items = split_items(draft, asked.separator[0]) if asked.separator else [draft]
    if asked.separator and re.search(r"\band\b|:", draft):
        return True
    out_of_order = (
        len(items) > 1 and asks_sorted(question) and not is_sorted_as_asked(question, items)
    )
    return out_of_order or any(_item_could_change(question, item) for item in items)


def is_faithful(question: str, draft: str, reply: str) -> bool:
    asked = demands(question)
    if reply.casefold() == draft.casefold():
        return reply in (draft, _in_asked_case(question, draft))
    if not reply or _is_quotation(question, draft):
        return False
    if asked.yes_no:
        return _is_same_yes_or_no(question, draft, reply)
    if asked.separator or (
        terms.is_prose(question, draft) and ", " in reply and reply not in draft
    ):
        return _is_same_list(question, draft, reply)
    return _is_same_item(question, draft, reply)


def _item_could_change(question: str, item: str) -> bool:
    asked = demands(question)
    if (number := as_number(item)) is not None:
        other_precision = asked.decimals not in (None, len(item.partition(".")[2]))
        scaled = any(abs(number) >= scale for scale in _scales(question))
        return other_precision or scaled or "words" in asked.keeps or bool(asked.significant)
    if terms.is_prose(question, item) or terms.shorter_forms(question, item):
        return True
    if days := dates_in(item):
        if layout := asked_layout(question):
            return item != days[0].strftime(layout)
        return bool(wants(question, rf"{_ASKS_LAYOUT}|\byear\b"))
    is_measure = numbers_in(item) and (asked.count or _MEASURE.fullmatch(item))
    return bool(is_measure) or terms.could_write_out(question, item)


def _in_asked_case(question: str, text: str) -> str:
    if wants(question, r"\blower[ -]?case"):
        return text.lower()
    return text.upper() if wants(question, r"\bupper[ -]?case|all caps|capital letters") else text


def _is_quotation(question: str, draft: str) -> bool:
    """Whether the question wants exact text, and `draft` is that text with no introduction."""
    whole = demands(question).keeps & {"sentence", "everything"}
    return bool(whole) and not re.search(r'["“`]|\b(?:prints|outputs|output is)\b', draft)


def _is_same_yes_or_no(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` agrees with `draft`. Restating the question means Yes, or No if negated."""
    said, asked = set(known.words(draft)), set(known.words(question))
    if len(stated := said & {"yes", "no"}) == 1 and not re.search(r"(?i)\bno \w", draft):
        return reply.lower() in stated
    denied = bool(said & known.NEGATIONS)
    return len(said & asked) > len(said) / 2 and reply == ("No" if denied else "Yes")


def _is_same_item(question: str, draft: str, reply: str) -> bool:
    if reply.casefold() == draft.casefold() or _is_same_date(question, draft, reply):
        return True
    if as_number(reply) is not None:
        return _is_same_number(question, draft, reply)
    if "words" in demands(question).keeps and as_number(draft) is not None:
        spelled = known.NUMBER_WORDS | known.TENS | known.SCALES | {"and": 0}
        return numbers_in(reply) == numbers_in(draft) and spelled.keys() >= {*known.words(reply)}
    return (
        reply.casefold() in terms.shorter_forms(question, draft)
        or terms.is_selected(question, draft, reply)
        or terms.is_written_out(question, draft, reply)
    )


def _is_same_number(question: str, draft: str, reply: str) -> bool:
    asked, value = demands(question), as_number(reply)
    places = len(reply.partition(".")[2])
    if as_number(draft) == value:  # 007 is not 7, and 1.50 is 1.5 only if that is asked for.
        return (
            asked.decimals is not None and places == max(asked.decimals, 0) and "." in draft + reply
        )
    holds_number = asked.count or terms.is_prose(question, draft) or _MEASURE.fullmatch(draft)
    if not holds_number or asked.keeps & {"currency", "percent", "unit", "words"}:
        return False
    values = set(numbers_in(re.sub(r"(?<![\d.])[\d.]++(?:[-\u2013:/][\d.]++)+", "", draft)))
    for scale in _scales(question):
        values |= {number / scale for number in values if abs(number) >= scale}
    if value in values:
        return True
    if digits := asked.significant:
        return any(value in roundings(each, digits - 1 - each.adjusted()) for each in values)
    decimals = asked.decimals
    if decimals is None or places > max(decimals, 0):
        return False
    return any(value in roundings(number, decimals) for number in values)


def _scales(question: str) -> list[Decimal]:
    scale = wants(question, _SCALE)
    return [Decimal(known.SCALES[scale[1]])] if scale else []


def _is_same_date(question: str, draft: str, reply: str) -> bool:
    days = dates_in(draft)
    if layout := asked_layout(question):
        return any(reply == day.strftime(layout) for day in days)
    if mentions(question, r"\b(?:which|what) year\b"):
        return any(reply == str(day.year) for day in days)
    only_a_date = len(reply.split()) <= 4 and not set(dates_in(reply)).isdisjoint(days)
    return only_a_date and bool(wants(question, _ASKS_LAYOUT))


def _is_same_list(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` has all the draft's items and no others, in the same or the asked order."""
    separator = (demands(question).separator or ",")[0]
    new = split_items(reply, separator)
    old = split_items(re.sub(r"\A[^,;]{0,200}(?::| are| were) ", "", draft), separator)
    if len(old) == len(new) - 1 or old[-1].startswith("and "):  # "rye, barley and oats"
        old[-1:] = filter(None, re.split(r"(?:\A| )and ", old[-1], maxsplit=1))
    if len(old) != len(new):
        return False

    def follows(source: str, item: str) -> bool:
        # The first and last items may still hold the rest of the sentence.
        in_sentence = f" {item} " in f" {source} " and terms.is_selected(question, draft, item)
        return in_sentence or _is_same_item(question, source, item)

    if all(map(follows, old, new)):
        return True
    for item in new:
        source = next((source for source in old if follows(source, item)), None)
        if source is None:
            return False
        old.remove(source)
    return is_sorted_as_asked(question, new)
