"""Read what form of answer a question asks for. A test that is in doubt says no."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agent.postprocess.vocabulary import NUMBER_WORDS, SEPARATORS, unit
from agent.postprocess.wording import Wording, affirmed, lower, wording

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
# A clause that asks for something of its own: "…, and which club?"
_OTHER_REQUEST = re.compile(
    r"(?:^|[,;:] |\b(?:and|then) )(?:(?:in|on|at|for|to|by) )?"
    rf"(?:who|whose|what|which|why|name|identify|(?:when|where) {_AUXILIARY})\b"
)
_PLACES = {"thousandth": 3, "hundredth": 2, "cent": 2, "penny": 2, "tenth": 1}
_PLACES |= {"ten": -1, "hundred": -2, "thousand": -3, "million": -6}
_EXAMPLE = r"\b(?:e\.g\.|like|such as|for example|example|format(?:ted)?(?: as)?|form)[,:]? [\"']?"


def _included(thing: str) -> str:
    """As in "include the unit", "don't forget the unit" and "the unit is required"."""
    verbs = r"includ\w+|with|keep\w*|add|append|use|using|show\w*|followed by"
    verbs += "|omit|drop|remove|forget|leave out"
    return rf"\b(?:{verbs})\b[^.?]{{0,30}}(?:{thing})|(?:{thing}) (?:is|are) (?:required|needed)"


# Things that post-processing removes, and how a question asks for them to stay.
_KEEPS = {
    "currency": _included(r"(?:dollar|euro|pound|yen) sign|\bcurrency|\bsymbol|[$€£¥](?! ?\d)")
    + rf"|{_EXAMPLE}[$€£¥]",
    "percent": _included(r"percent(?:age)? sign|\bsymbol|(?<!\d)%")
    + rf"|{_EXAMPLE}[\dx.]{{1,9}} ?%",
    "unit": _included(r"\bunits?\b(?! (?:price|cost|sold))")
    + rf"|\band (?:its|the) units?\b|{_EXAMPLE}[\d.]{{1,9}} ?(?!or\b|and\b)[a-z°]",
    "commas": r"thousands?[ -]separators?|\b(?:with|us(?:e|ing)|includ\w+|keep) (?:the )?commas"
    rf"|comma[ -]group|decimal (?:comma|separator|mark)|{_EXAMPLE}\W?\d{{1,3}},\d{{3}}",
    "decimals": r"\bdecimals?\b|significant (?:fig|dig)|nearest (?:tenth|hundredth|thousandth)"
    rf"|\bas a float|\b\d ?d\.?p\b|{_EXAMPLE}[\dxn#]+\.[\dxn#]",
    "words": r"\b(?:in|as|using|with) (?:an? |english )?words?\b|\bspel[lt]\w*\b[^.?]{0,20}\bout\b"
    r"|\bspell\b|roman numeral|\bwrit\w+ (?:it |the numbers? )?out\b|numbers? in plain text",
    "quotes": _included("quotes|quotation marks|backticks") + r"|\bin (?:\w+ )?quot",
    "brackets": r"\bbrackets|\bparenthes[ei]s|\b(?:python|json) (?:list|array|tuple)|\bas json",
    "case": r"\b(?:lower|upper)[ -]?case|\ball caps|\bcapital(?:s\b| letters|i[sz])",
    "everything": r"\bverbatim|\bexactly as\b|letter for letter|\bexact (?:text|output|string)"
    r"|\bwhat (?:\w+ ){0,3}(?:does|did|will|would)\b[^.?]{0,60}\b(?:print|output)\b",
}
_SENTENCE = r"\bsentence|\bpunctuation|full stop|\b(?:final|trailing) (?:period|dot)"
_NO_DIGITS = r"(?:\bno|not use|n't use|without(?: using)?) (?:any )?(?:digits|numerals)"


@dataclass(frozen=True)
class Demands:
    """What a question says about the form of its answer."""

    request: str
    """The sentence that asks, in lower case."""
    count: bool
    """One whole number, in digits."""
    yes_no: bool
    separator: str | None
    """What joins the items, if a list is asked for."""
    decimals: int | None
    significant: int | None
    units: frozenset[str]
    """The units that the question names, so that the answer need not."""
    keeps: frozenset[str]
    """What the answer is to keep: keys of `_KEEPS`, and "sentence"."""


@lru_cache(maxsize=256)
def demands(question: str) -> Demands:
    said = wording(question)
    text = said.instructions
    separator = _separator(text)
    # Keeping too much does no damage, so for this the whole question counts.
    keeps = {name for name, pattern in _KEEPS.items() if affirmed(pattern, lower(question))}
    keeps |= {"sentence"} if affirmed(_SENTENCE, text) else set()
    keeps |= {"words"} if re.search(_NO_DIGITS, text) else set()
    in_words = "words" in keeps or re.search(r"(?:full|complete|in a) sentence", text)
    return Demands(
        request=said.request,
        count=not separator and not in_words and _is_count(said),
        yes_no=not separator and _is_yes_no(said),
        separator=separator,
        decimals=_decimals(text),
        significant=_number_before(r"sig(?:nificant)? (?:fig|dig)", text),
        units=_units(text),
        keeps=frozenset(keeps),
    )


def _is_count(said: Wording) -> bool:
    request = said.request
    if request.count("how many") != 1 or re.search(r"\b(?:name|identify|which)\b", said.later):
        return False
    return not _OTHER_REQUEST.search(request) and not re.match(_AUXILIARY + " (?:it|the) ", request)


def _is_yes_no(said: Wording) -> bool:
    request, later, text = said
    if re.search(r"\bif (?:so|yes|not|it (?:is|does))\b|\bexplain\b|\band why\b", request + later):
        return False
    if re.search(r"\byes\W{0,2}(?: or |/)\W?no\b", text):
        return True
    if " or " in later or re.search(r"\btrue\W{0,2}(?: or |/)\W?false\b", text):
        return False  # It names its own two answers.
    if not request.endswith("?") or _OTHER_REQUEST.match(request) or "how m" in request:
        return False
    opening = re.search(rf"(?:^|[,:] )({_AUXILIARY})(?:n't)? (?!you\b)(.*)", request)
    if not opening or re.search(r"\b(?:what|which|how|who)\b", request[: opening.start()]):
        return False
    verb, rest = opening.groups()
    # "Will Smith starred in which film?" only looks like one.
    asks_more = verb in ("will", "may") and re.search(r"\b(?:what|which|who|whom|where)\b", rest)
    offers_choice = re.search(r" or (?!not|equal|more|less|fewer|after|before|\w+er\b)", rest)
    return not (asks_more or offers_choice or re.search(r"\band (?:what|which|who|when)\b", rest))


def _separator(text: str) -> str | None:
    # A comma-separated attachment and a thousands separator say nothing about the answer.
    attachment = r"(?:separated|delimited)(?: \w+\)?)? (?:file|data|table)"
    given = r"\b(?:attached|following|this|in the|from the) \w+[ -](?:separated|delimited)"
    text = re.sub(rf"{given}|{attachment}|(?:thousands?|decimal)[ -]sep", "", text)
    tight = _forbids_spaces(text)
    for name, separator in SEPARATORS.items():
        named = (
            rf"\b(?:{name})[ -]?(?:sep[ae]rated|delimited)"
            rf"|\b(?:sep[ae]rat|delimit|join)\w*\b[^.?,]{{0,40}}?\b(?:by|with|using) "
            rf"(?:(?:a|an|one|single|only|just|the) ){{0,2}}(?:{name})(?:e?s)?\b"
            rf"|\b(?:{name})(?:e?s)? (?:between|to separate|as (?:the |a )?(?:separator|delimiter))"
        )
        if affirmed(named, text):
            return separator[0] if tight else separator
    if re.search(r"\b(?:per|each|own|separate|new) lines?\b", text) and "list" in text:
        return "\n"
    if symbol := re.search(r"\b(?:separat|delimit|join)\w* (?:by|with) [\"'](.{1,4}?)[\"']", text):
        return symbol[1]
    if re.search(r"\b(?:separat|delimit)\w* (?:\w+ ){0,3}(?:by|with) ", text):
        return None  # By something that we do not know.
    if re.search(r"(?:^|[.?:] |please )list\b|\b(?:as|give|provide|return)(?: me)? an? list", text):
        return "," if tight else ", "
    return None


def _forbids_spaces(text: str) -> bool:
    space = r"(?:white[ -]?spaces?|spaces?|spacing|blanks?)\b"
    # "Which rows have no blanks?" and "Don't forget the space" forbid nothing.
    about_data = r"(?<!should )(?<!must )(?<!not )\b(?:contains?|containing|ha(?:ve|s)) no \w+"
    text = re.sub(rf"{about_data}|(?:not|n't|never) (?:count|forget|omit|remove|drop)\b", "", text)
    negation = r"(?:\b(?:no|not|never|without|omit\w*|remov\w+|avoid\w*|exclud\w+|leave out)|n't)\b"
    filler = r"(?: (?!and\b|but\b|with\b)[\w-]+){0,4}"
    banned = r" (?:\w+ ){0,2}(?:not|forbidden|removed|omitted|stripped)\b|[ -]free\b|\w* aren't"
    return bool(re.search(rf"{negation}{filler} {space}|\b{space}(?:{banned})|\bunspaced\b", text))


def _decimals(text: str) -> int | None:
    if (places := _number_before(r"(?:decimals?\b|d\.?p\b|digits? after)", text)) is not None:
        return places
    if nearest := affirmed(r"\bnearest (\w+)", text):
        rounds = re.search(r"\bround|\bto the nearest", text)  # Not "the nearest town".
        return _PLACES.get(nearest[1], 0) if rounds else None
    return 0 if affirmed(r"\b(?:as|to) an? (?:integer|whole number)", text) else None


def _number_before(phrase: str, text: str) -> int | None:
    found = affirmed(rf"\b([0-9]{{1,2}}|{'|'.join(NUMBER_WORDS)})[ -]{phrase}", text)
    return int(NUMBER_WORDS.get(found[1], found[1])) if found else None


def _units(text: str) -> frozenset[str]:
    named = re.findall(r"\b(?:how many|number of|in|what|nearest) (?=(\S+)(?: (\S+))?)", text)
    return frozenset(unit(word.strip(".,?!()")) for pair in named for word in pair if word)
