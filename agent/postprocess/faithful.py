"""Decide whether a reformatted answer still says what its draft said.

The model in `final_format_pass` sees no evidence, so anything that it adds is a guess. Its reply
is accepted only if code can derive it from the draft. Both have been through `coerce_answer`.
"""

import re
from decimal import Decimal

from agent.postprocess import vocabulary as known
from agent.postprocess.demands import demands
from agent.postprocess.lists import asks_sorted, is_sorted_as_asked, split_items
from agent.postprocess.values import as_number, asked_layout, dates_in, numbers_in, roundings
from agent.postprocess.wording import mentions, wants, wording

_SCALE = rf"\b(?:in|how many|number of) ({'|'.join(known.SCALES)})s?\b"
_ASKS_LAYOUT = r"\bformat|\bform\b|\blayout|\biso\b|\bwrit\w+ (?:it )?as\b|\blike\b|\be\.g\."
# A number with its unit, or in words. "Pier 39", "12 Monkeys" and "10-14" do not match.
_MEASURE = re.compile(
    r"(?:(?i:about|approximately|roughly) |[~≈])?-?(?:[A-Z]{3} |[$€£¥])?[\d.,]+(?:e[-+]?\d+)?"
    r"(?: ?(?:[a-z%°][^\s,;]*+|[A-Z]{1,3}\b)){0,3}|[A-Za-z][a-z -]+"
)
_FIRST_NAME = r"\b(?:first|given|christian) names?\b|\bforenames?\b"
_LAST_NAME = r"\b(?:last|family) names?\b|\bsurnames?\b"
_WHOLE_NAME = r"\b(?:first|given)(?: name)? and (?:last|family|sur)|\bfull names?\b"
_PLACE = r"\b(?:(?P<small>city|town|village|capital)|country|state|province|county)\b"
_WRITTEN_OUT = r"\bin full\b|\bfull name|\b(?:spel[lt]|writ)\w* (?:\w+ ){0,2}out\b|\bunabbreviated"
_NO_ARTICLE = r"(?:\b(?:no|not|without|omit|drop|remove|exclude|out)|n't)(?: \w+){0,3} articles?\b"
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-Ž][\w'\u2019-]{0,40}"
_PARTICLE = r"(?i:van|von|de|der|den|del|da|di|du|le|la|bin|al)"
_NAME = re.compile(rf"\b{_CAPITALISED}\.?(?: (?:{_PARTICLE} ){{0,2}}{_CAPITALISED}\.?){{1,5}}")
_SURNAME = re.compile(rf"(?<= )(?:{_PARTICLE} )*\S+\Z")
_LEADING_WORDS = re.compile(r"(?:(?:[Ii]n|[Oo]n|[Aa]t|[Bb]y) )?(?:(?:[Tt]he|[Aa]n?) )?")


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
    if asked.separator or (_is_prose(question, draft) and ", " in reply and reply not in draft):
        return _is_same_list(question, draft, reply)
    return _is_same_item(question, draft, reply)


def _item_could_change(question: str, item: str) -> bool:
    asked = demands(question)
    if (number := as_number(item)) is not None:
        other_precision = asked.decimals not in (None, len(item.partition(".")[2]))
        scaled = any(abs(number) >= scale for scale in _scales(question))
        return other_precision or scaled or "words" in asked.keeps or bool(asked.significant)
    if _is_prose(question, item) or _shorter_forms(question, item):
        return True
    if days := dates_in(item):
        if layout := asked_layout(question):
            return item != days[0].strftime(layout)
        return bool(wants(question, rf"{_ASKS_LAYOUT}|\byear\b"))
    is_measure = numbers_in(item) and (asked.count or _MEASURE.fullmatch(item))
    return bool(is_measure) or _could_write_out(question, item)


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
        reply.casefold() in _shorter_forms(question, draft)
        or _is_selected(question, draft, reply)
        or _is_written_out(question, draft, reply)
    )


def _is_same_number(question: str, draft: str, reply: str) -> bool:
    asked, value = demands(question), as_number(reply)
    places = len(reply.partition(".")[2])
    if as_number(draft) == value:  # 007 is not 7, and 1.50 is 1.5 only if that is asked for.
        return (
            asked.decimals is not None and places == max(asked.decimals, 0) and "." in draft + reply
        )
    holds_number = asked.count or _is_prose(question, draft) or _MEASURE.fullmatch(draft)
    if not holds_number or asked.keeps & {"currency", "percent", "unit", "words"}:
        return False
    values = set(numbers_in(re.sub(r"(?<![\d.])[\d.]++(?:[-\u2013:/][\d.]++)+", "", draft)))
    for scale in _scales(question):
        values |= {number / scale for number in values if abs(number) >= scale}
    if value in values:
        return True
    if digits := asked.significant:
        return any(value in roundings(exact, digits - 1 - exact.adjusted()) for exact in values)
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
        in_sentence = f" {item} " in f" {source} " and _is_selected(question, draft, item)
        return in_sentence or _is_same_item(question, source, item)

    if all(map(follows, old, new)):
        return True
    for item in new:
        source = next((source for source in old if follows(source, item)), None)
        if source is None:
            return False
        old.remove(source)
    return is_sorted_as_asked(question, new)


def _is_prose(question: str, draft: str) -> bool:
    """Whether `draft` talks about the answer, rather than being a name, a title or a term."""
    if len(draft.split()) < 3:
        return False
    lower_case = re.findall(r"\b[a-z]+\b", draft)
    long_words = {word for word in lower_case if len(word) > 3}
    if not known.SENTENCE_WORDS.isdisjoint(lower_case):
        return True
    echoes_question = not long_words.isdisjoint(known.words(question))
    has_subject = draft[0].isupper() or re.search(r"\d", draft)
    return bool(has_subject) and (echoes_question or len(long_words) > 2)


def _shorter_forms(question: str, draft: str) -> set[str]:
    """The shorter forms of `draft` that the question accepts as an answer, in lower case."""
    if len(draft.split()) < 2:
        return set()
    forms = _name_parts(question, draft) | _place_parts(question, draft)
    leading = _LEADING_WORDS.match(draft)
    rest = draft[leading.end() :] if leading else draft
    # "the lighthouse" loses its article, and "The Hague" does not.
    if draft[0].islower() or rest.islower() or mentions(question, _NO_ARTICLE):
        forms.add(rest)
    if wants(question, r"\b(?:one|single)[ -]word\b") and not _denies(draft):
        forms.update(draft.split())
    aside = re.fullmatch(r"([^()]+) \([^()]+\)", draft)
    if aside and not wants(question, r"\b(?:title|song|album|full|complete|exact)"):
        forms.add(aside[1])
    return {form.casefold() for form in forms} - {"", draft.casefold()}


def _is_selected(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` is a complete phrase from the sentence `draft`, and is not negated there."""
    if not _is_prose(question, draft) or known.SENTENCE_WORDS.issuperset(known.words(reply)):
        return False
    phrase = rf"(?<![\w+#-]){re.escape(reply)}(?![\w+#]|[.,:/]\d|-\w)"
    for match in re.finditer(phrase, draft, re.IGNORECASE):
        before, after = draft[: match.start()][-60:], draft[match.end() :]
        in_name = re.search(rf"\S {_CAPITALISED} \Z", before) or re.match(f" {_CAPITALISED}", after)
        clause = re.split(r"[,;.]|\bbut\b", before)[-1]
        if not (in_name and match[0][0].isupper()) and not _denies(" ".join(clause.split()[-2:])):
            return True
    return False


def _could_write_out(question: str, draft: str) -> bool:
    forbids_short = mentions(question, "abbreviat") and not wants(question, "abbreviat")
    asks = forbids_short or wants(question, _WRITTEN_OUT)
    return bool(asks) and len(draft.split()) <= 6 and any(map(_is_abbreviation, draft.split()))


def _is_written_out(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` has the draft's words, with "St." as Saint or "NYC" as New York City."""
    if not _could_write_out(question, draft) or len(reply) > 60:
        return False
    pattern = []
    for word in draft.split():
        if _is_abbreviation(word):
            between = r"[\w ]*?" if word.isupper() else r"\w*?"
            pattern.append(between.join(re.sub(r"\W", "", word)) + r"\w*,?")
        else:
            pattern.append(re.escape(word))
    return bool(re.fullmatch(" ".join(pattern), reply, re.IGNORECASE))


def _is_abbreviation(word: str) -> bool:
    marked = word.isupper() or word.endswith(".") or word in known.ABBREVIATIONS
    return marked and bool(re.fullmatch(r"(?:[A-Za-z]\.?){1,6},?", word))


def _name_parts(question: str, draft: str) -> set[str]:
    first, last = (bool(wants(question, part)) for part in (_FIRST_NAME, _LAST_NAME))
    if first == last or wants(question, _WHOLE_NAME):
        return set()
    parts = set()
    for name in _NAME.findall(draft):
        untitled = [word for word in name.split() if word.rstrip(".") not in known.ABBREVIATIONS]
        if untitled and len(untitled) < len(name.split()):
            parts.add(untitled[0] if first else untitled[-1])
        if surname := _SURNAME.search(" ".join(untitled)):
            parts.add(untitled[0] if first else surname[0].rstrip("."))
    return parts


def _place_parts(question: str, draft: str) -> set[str]:
    kinds = list(re.finditer(_PLACE, wording(question).instructions))
    parts = draft.split(", ")
    both = wants(question, rf"{_PLACE},? (?:and (?:the |its )?)?(?:state|country)")
    if not kinds or len(parts) < 2 or both or draft.endswith("."):  # Washington, D.C.
        return set()
    return set(parts[:1] if kinds[0]["small"] else parts[1:])


def _denies(text: str) -> bool:
    return not known.NEGATIONS.isdisjoint(known.words(text))
