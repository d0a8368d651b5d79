"""Decide whether a reformatted answer still says what its draft said.

The model in `final_format_pass` sees no evidence, so whatever it adds is a guess. Its reply
counts only when one of these functions can derive it from the draft.
"""

import re
from decimal import Decimal

from agent.postprocess import vocabulary as known
from agent.postprocess.dates import asked_layout, dates_in
from agent.postprocess.demands import demands, wants
from agent.postprocess.lists import split_items
from agent.postprocess.numbers import as_number, numbers_in, roundings

_FIRST_NAME = r"\b(?:first|given|christian) names?\b(?! and)|\bforenames?\b"
_LAST_NAME = r"(?<!and )\b(?:last|family) names?\b|(?<!and )\bsurnames?\b"
_PART = r"\b(?:only|just|alone)\b|\b(?:one|single)[ -]word\b"
_PLACE = r"\b(?:which|what) (?:\w+ )?(city|town|village|capital|country|state|province|county)\b"
_SORTED = r"alphabeti[cs]|alphabetiz|\b(?:a|de)scending\b|\b(?:in|de)creasing\b|\bsorted\b"
_SORTED += r"|\b(?:small|low|larg|high|bigg)est to\b|numeric(?:al)? order"
_REVERSED = r"descending|decreasing|reverse|(?:larg|high|bigg)est to|z to a"
_IN_FULL = r"abbreviat|acronym|\bin full\b|\bfull name|\b(?:spel[lt]|writ)\w* (?:\w+ ){0,2}out\b"
_SCALE = rf"\b(?:in|how many|number of) ({'|'.join(known.SCALES)})s?\b"
_LAYOUT = r"\bformat|\bform\b|\blayout|\biso\b|\bwrit\w+ (?:it )?as\b|\blike\b|\be\.g\."
_NAME = r"[A-ZÀ-Þ][\w'\u2019-]*"


def could_change(question: str, draft: str) -> bool:
    """Whether a faithful reply could score differently from `draft`, which is already coerced."""
    asked = demands(question)
    if (asked.yes_no and draft in ("Yes", "No")) or _is_quotation(question, draft):
        return False
    if (number := as_number(draft)) is not None and not asked.separator:
        scaled = any(abs(number) >= scale for scale in _scales(question))
        places = len(draft.partition(".")[2])
        return scaled or asked.decimals not in (None, places) or "words" in asked.keeps
    if len(dates := dates_in(draft)) == 1 and (layout := asked_layout(question)):
        return draft != dates[0].strftime(layout)
    if asked.separator:
        items = split_items(draft, asked.separator[0])
        if not _in_asked_order(question, items) or re.search(r"\band\b|:", draft):
            return True
        return any(_item_could_change(question, item) for item in items)
    return asked.yes_no or _item_could_change(question, draft)


def is_faithful(question: str, draft: str, reply: str) -> bool:
    asked = demands(question)
    if not reply or _is_quotation(question, draft):
        return reply == draft
    if reply.casefold() == draft.casefold():
        return reply == draft or "case" in asked.keeps
    if asked.yes_no:
        return _restates_verdict(question, draft, reply)
    if asked.separator or (_is_prose(question, draft) and reply not in draft and ", " in reply):
        return _is_same_list(question, draft, reply)
    return _is_derived(question, draft, reply)


def _item_could_change(question: str, item: str) -> bool:
    if as_number(item) is not None:
        return demands(question).decimals is not None or bool(_scales(question))
    if len(item.split()) > 1 or re.search(r"[\d%$€£]", item) or numbers_in(item):
        return _is_prose(question, item) or bool(numbers_in(item) or _shorter_forms(question, item)) or _asks_in_full(question)
    return _asks_in_full(question) and (item.isupper() or "." in item or len(item) <= 4)


def _is_quotation(question: str, draft: str) -> bool:
    """A sentence or a program's output is wanted whole, unless the draft introduces it."""
    whole = demands(question).keeps & {"sentence", "everything"}
    return bool(whole) and not re.search(r'["“`]|\b(?:prints|outputs|output is)\b', draft)


def _is_prose(question: str, draft: str) -> bool:
    """Whether `draft` talks about the answer, rather than being a name, a title or a term."""
    lower_case = re.findall(r"\b[a-z]+\b", draft)
    echoed = {word for word in lower_case if len(word) > 3} & set(known.words(question))
    if len(draft.split()) < 3:
        return False
    return bool(known.SENTENCE_WORDS.intersection(lower_case) or echoed) or (
        draft[0].isupper() and len([word for word in lower_case if len(word) > 3]) > 1
    )


def _is_derived(question: str, draft: str, reply: str) -> bool:
    if reply.casefold() in _shorter_forms(question, draft) | {draft.casefold()}:
        return True
    if _is_same_date(question, draft, reply):
        return True
    if as_number(reply) is not None:
        return _is_same_number(question, draft, reply)
    if "words" in demands(question).keeps and not re.search(r"\d", reply) and numbers_in(reply):
        return numbers_in(reply) == numbers_in(draft) and len(reply.split()) < 8
    return _is_selected(question, draft, reply) or _is_written_out(question, draft, reply)


def _shorter_forms(question: str, draft: str) -> set[str]:
    """The parts of a name, a place or a term that this question allows, in lower case."""
    parts = draft.split()
    forms: set[str] = set()
    if len(parts) < 2 or len(parts) > 12:
        return forms
    # "the lighthouse" loses its article, and "The Hague" does not.
    if parts[0].lower() in ("a", "an", "the") and (
        parts[0].islower() or parts[1].islower() or "article" in question
    ):
        forms.add(" ".join(parts[1:]))
    first, last = wants(question, _FIRST_NAME), wants(question, _LAST_NAME)
    if first and last and ", " in question:
        forms.add(f"{parts[-1]}, {' '.join(parts[:-1])}")
    elif first or last:
        for name in re.findall(rf"{_NAME}\.?(?: (?:[a-z]{{2,3}} ){{0,2}}{_NAME}\.?)+", draft):
            names = [part for part in name.split() if part.rstrip(".") not in known.ABBREVIATIONS]
            surname = re.search(r"(?:\b(?:(?i:van|von|de|der|den|da|di|du|le|la|del|bin|al) )*)\S+\Z", " ".join(names))
            if len(names) > 1 and surname:
                forms.add(names[0] if first else surname[0].rstrip("."))
    elif (place := re.search(_PLACE, question.lower())) and ", " in draft:
        if not draft.endswith(".") and not re.search(r"\b(?:and|including|with) \w+ ?(?:state|country)", question):
            small = place[1] in ("city", "town", "village", "capital")
            forms.update(draft.split(", ")[:1] if small else draft.split(", ")[1:])
    elif wants(question, _PART) and not numbers_in(draft) and not known.NEGATIONS.intersection(known.words(draft)):
        one_word = wants(question, r"\b(?:one|single)[ -]word\b")
        echoed = set(known.words(question))
        forms.update(parts if one_word else [" ".join(p for p in parts if p.lower() not in echoed)])
        forms.add(draft.split(", ")[0])
    if aside := re.fullmatch(r"([^()]+) \([^()]+\)", draft):
        if not wants(question, r"\b(?:title|song|album|full|complete|exact)"):
            forms.add(aside[1])
    return {form.casefold() for form in forms} - {"", draft.casefold()}


def _is_selected(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` is a whole phrase of a sentence, and not one that the sentence denies."""
    if not _is_prose(question, draft) or known.SENTENCE_WORDS.issuperset(known.words(reply)):
        return False
    phrase = rf"(?<![\w+#-]){re.escape(reply)}(?![\w+#]|[-.,:/]\d|-\w)"
    for match in re.finditer(phrase, draft, re.IGNORECASE):
        before, after = draft[: match.start()], draft[match.end() :]
        cuts_a_name = re.search(rf"\S {_NAME} \Z", before[-40:]) or re.match(f" {_NAME}", after)
        denied = known.NEGATIONS.intersection(known.words(re.split(r"[,;.]|\bbut\b", before)[-1])[-2:])
        if not denied and not (cuts_a_name and match[0][0].isupper()):
            return True
    return False


def _is_same_number(question: str, draft: str, reply: str) -> bool:
    asked, value = demands(question), as_number(reply)
    is_measure = re.fullmatch(r"(?i:about |approx\w*\.? |roughly |[~≈])?\W?[\w.,-]+(?: ?[^\d\s,;]+){0,4}", draft)
    if not (_is_prose(question, draft) or (is_measure and not re.search(r"\d[-:/]\d|^[A-Z]\w* \d", draft))):
        return asked.count and value in numbers_in(draft)
    if as_number(draft) == value and asked.decimals is None:
        return reply == draft.replace(",", "")  # 007 is not 7, and 1.50 is not 1.5.
    values = set(numbers_in(draft))
    for scale in _scales(question):
        values |= {number / scale for number in values if abs(number) >= scale}
    if asked.decimals is None:
        return value in values
    if len(reply.partition(".")[2]) > max(asked.decimals, 0):
        return value in values and as_number(draft) is None
    kept_places = as_number(draft) != value or len(reply) >= len(draft) or asked.decimals <= 0
    return kept_places and any(value in roundings(number, asked.decimals) for number in values)


def _scales(question: str) -> list[Decimal]:
    return [Decimal(known.SCALES[word]) for word in re.findall(_SCALE, question.lower())]


def _is_same_date(question: str, draft: str, reply: str) -> bool:
    days = dates_in(draft)
    if layout := asked_layout(question):
        return any(reply == day.strftime(layout) for day in days)
    if not days or len(reply.split()) > 4:
        return False
    if re.search(r"\b(?:which|what) year\b", question.lower()):
        return any(reply == str(day.year) for day in days)
    return wants(question, _LAYOUT) and len(dates_in(reply)) == 1 and dates_in(reply)[0] in days


def _asks_in_full(question: str) -> bool:
    forbidden = re.search("abbreviat|acronym", question.lower()) and not wants(question, "abbreviat|acronym")
    return bool(forbidden) or wants(question, _IN_FULL.removeprefix("abbreviat|acronym|"))


def _is_written_out(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` spells out the draft's short words: "St." as Saint, "NYC" as New York City."""
    if not _asks_in_full(question):
        return False
    pattern = []
    for word in draft.split():
        letters = re.sub(r"\W", "", word)
        if word.isupper() and len(letters) <= 6:
            pattern.append(r"[\w ]*?".join(letters) + r"\w*")
        elif word.endswith(".") or word in known.ABBREVIATIONS or len(letters) <= 3:
            pattern.append(r"\w*?".join(letters) + r"\w*,?")
        else:
            pattern.append(re.escape(word))
    short_enough = len(pattern) <= 6 and len(reply) <= 60
    return short_enough and bool(re.fullmatch(" ".join(pattern), reply, re.IGNORECASE))


def _is_same_list(question: str, draft: str, reply: str) -> bool:
    """Every item comes from the draft, none is lost, and a new order is the one asked for."""
    separator = (demands(question).separator or ",")[0]
    new = split_items(reply, separator)
    listed = re.sub(r"\A[^,;]{0,200}(?::| are| were) ", "", draft)
    old = split_items(listed, separator)
    if len(old) == len(new) - 1 or old[-1].startswith("and "):  # "a, b and c"
        old[-1:] = filter(None, re.split(r"(?:\A| )and ", old[-1], maxsplit=1))
    if len(old) != len(new):
        return _is_prose(question, draft) and len(new) > 1 and all(
            _is_derived(question, draft, item) for item in new
        ) and len(new) >= len(old) - 1 and _keeps_order(question, draft, new)
    sources = []
    for item in new:
        unused = (index for index in range(len(old)) if index not in sources)
        sources.append(next((i for i in unused if _is_derived(question, old[i], item)), -1))
    moved = sources != sorted(sources)
    return -1 not in sources and (not moved or _is_sorted_as_asked(question, new))


def _keeps_order(question: str, draft: str, items: list[str]) -> bool:
    places = [draft.casefold().find(item.casefold()) for item in items]
    return places == sorted(places) or _is_sorted_as_asked(question, items)


def _in_asked_order(question: str, items: list[str]) -> bool:
    return not wants(question, _SORTED) or _is_sorted_as_asked(question, items)


def _is_sorted_as_asked(question: str, items: list[str]) -> bool:
    """Only an order that shows in the items themselves: code cannot check "north to south"."""
    if not wants(question, _SORTED) or re.search(r"(?:order|sorted|ly) (?:of|by) ", question):
        return False
    numbers = [number for item in items if (number := as_number(item)) is not None]
    backwards = wants(question, _REVERSED)
    if len(numbers) == len(items):
        return numbers == sorted(numbers, reverse=backwards)
    return "alphabet" in question.lower() and items == sorted(items, key=str.casefold, reverse=backwards)
