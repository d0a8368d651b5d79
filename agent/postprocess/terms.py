"""The shorter and longer forms that a name, a place or a term may take."""

import re

from agent.postprocess import vocabulary as known
from agent.postprocess.wording import mentions, wants, wording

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


def is_prose(question: str, draft: str) -> bool:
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


def shorter_forms(question: str, draft: str) -> set[str]:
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


def is_selected(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` is a complete phrase from the sentence `draft`, and is not negated there."""
    if not is_prose(question, draft) or known.SENTENCE_WORDS.issuperset(known.words(reply)):
        return False
    phrase = rf"(?<![\w+#-]){re.escape(reply)}(?![\w+#]|[.,:/]\d|-\w)"
    for match in re.finditer(phrase, draft, re.IGNORECASE):
        before, after = draft[: match.start()][-60:], draft[match.end() :]
        in_name = re.search(rf"\S {_CAPITALISED} \Z", before) or re.match(f" {_CAPITALISED}", after)
        clause = re.split(r"[,;.]|\bbut\b", before)[-1]
        if not (in_name and match[0][0].isupper()) and not _denies(" ".join(clause.split()[-2:])):
            return True
    return False


def could_write_out(question: str, draft: str) -> bool:
    forbids_short = mentions(question, "abbreviat") and not wants(question, "abbreviat")
    asks = forbids_short or wants(question, _WRITTEN_OUT)
    return bool(asks) and len(draft.split()) <= 6 and any(map(_is_abbreviation, draft.split()))


def is_written_out(question: str, draft: str, reply: str) -> bool:
    """Whether `reply` has the draft's words, with "St." as Saint or "NYC" as New York City."""
    if not could_write_out(question, draft) or len(reply) > 60:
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
