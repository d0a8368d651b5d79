"""Work out what form of answer a question asks for. If that is unclear, assume no requirement."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agent.postprocess.vocabulary import NUMBER_WORDS, SEPARATORS, UNITS, any_of, unit
from agent.postprocess.wording import Wording, affirmed, wording

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
# A clause that asks a second question: "…, and which club?"
_OTHER_REQUEST = re.compile(
    r"(?:^|[,;:] |\b(?:and|then) )(?:(?:in|on|at|for|to|by) )?"
    rf"(?:who|whose|what|which|why|name|identify|(?:when|where) {_AUXILIARY})\b"
)
_PLACES = {"thousandth": 3, "hundredth": 2, "cent": 2, "penny": 2, "tenth": 1}
_PLACES |= {"ten": -1, "hundred": -2, "thousand": -3, "million": -6}
_EXAMPLE = (
    r"\b(?:e\.g\.|like|such as|for example|example|format(?:ted)?(?: as)?|(?:the|this) form"
    r"|you(?:'d| would) (?:write|answer|give|say))[,:]? [\"']?"
)
_SYMBOL = r"\bsymbols?\b(?! (?!in\b|and\b|is\b|are\b|should|must|too|as\b|after|before)\w)"


def _included(thing: str) -> str:
    """A pattern for a request to keep `thing`: "include the unit", "the unit is required"."""
    verbs = r"includ\w+|with|keep\w*|add|append|use|using|show\w*|followed by"
    verbs += "|omit|drop|remove|forget|leave out"
    required = r"(?:(?:is|are) (?:required|needed)|(?:should|must) (?:be (?:included|kept)|appear))"
    return rf"\b(?:{verbs})\b[^.?]{{0,30}}(?:{thing})|(?:{thing}) {required}"


# Things that post-processing removes, and how a question asks for them to stay.
_KEEPS = {
    "currency": _included(rf"(?:dollar|euro|pound|yen) sign|\bcurrency|{_SYMBOL}|[$€£¥](?! ?\d)")
    + rf"|{_EXAMPLE}[$€£¥]",
    "percent": _included(rf"percent(?:age)? sign|{_SYMBOL}|(?<!\d)%")
    + rf"|{_EXAMPLE}[\dx.]{{1,9}} ?%",
    "unit": _included(r"\bunits?\b(?! (?:price|cost|sold))")
    + rf"|\band (?:its|the) units?\b|{_EXAMPLE}[\d.]{{1,9}} ?(?!or\b|and\b)[a-z°]",
    "commas": r"thousands?[ -]separators?|\b(?:with|us(?:e|ing)|includ\w+|keep) (?:the )?commas"
    rf"|comma[ -]group|decimal (?:comma|separator|mark)|{_EXAMPLE}\W?\d{{1,3}},\d{{3}}",
    "decimals": r"\bdecimals?\b|significant (?:fig|dig)|nearest (?:tenth|hundredth|thousandth)"
    rf"|\bas a float|\b\d ?d\.?p\b|{_EXAMPLE}[\dxn#]+\.[\dxn#]",
    "words": r"\b(?:in|as|using|with) (?:an? |english )?words?\b|\bspel[lt]\w*\b[^.?]{0,20}\bout\b"
    r"|(?<!the )(?<!which )(?<!what )(?<!\ba )\bspell\b|roman numeral"
    r"|\bwrit\w+ (?:it |the numbers? )?out\b|numbers? in plain text",
    "quotes": _included("quotes|quotation marks|backticks") + r"|\bin (?:\w+ )?quot",
    "brackets": r"\b(?:in|inside|within|with|use|using|include|keep|square|round|curly) (?:the )?"
    r"(?:brackets|parenthes[ei]s)|\b(?:python|json) (?:list|array|tuple)|\bas json",
    "case": r"\b(?:lower|upper)[ -]?case|\ball caps|\bcapital(?: letters|i[sz])"
    r"|\b(?:in|use|all|block) capitals",
    "everything": r"\bverbatim|\bexactly as\b|letter for letter|\bexact (?:text|output|string)",
}
_ASKS_FOR_OUTPUT = r"\bwhat (?:\w+ ){0,3}(?:does|did|will|would)\b[^.?]{0,60}\b(?:print|output)\b"
_SENTENCE = (
    r"(?<!\bhis )(?<!\bher )(?<!prison )(?<!life )\bsentences?\b"
    r"|\bpunctuation|full stop|\b(?:final|trailing) (?:period|dot)"
)
_NO_DIGITS = r"(?:\bno|not use|n't use|without(?: using)?) (?:any )?(?:digits|numerals)"


@dataclass(frozen=True)
class Demands:
    """What a question says about the form of its answer."""

    request: str
    """The sentence that asks the question, in lower case."""
    count: bool
    """Whether the answer should be one whole number, in digits."""
    yes_no: bool
    separator: str | None
    """What joins the items, if a list is asked for."""
    decimals: int | None
    significant: int | None
    units: frozenset[str]
    """The units that the question names, which the answer can therefore leave out."""
    keeps: frozenset[str]
    """What must not be removed from the answer: keys of `_KEEPS`, or "sentence"."""


@lru_cache(maxsize=256)
def demands(question: str) -> Demands:
    parts = wording(question)
    text = parts.instructions
    separator = _separator(text)
    keeps = {name for name, pattern in _KEEPS.items() if affirmed(pattern, text)}
    keeps |= {"everything"} if re.search(_ASKS_FOR_OUTPUT, parts.request or text) else set()
    keeps |= {"sentence"} if affirmed(_SENTENCE, text) else set()
    keeps |= {"words"} if re.search(_NO_DIGITS, text) else set()
    in_words = "words" in keeps or re.search(r"(?:full|complete|in a) sentence", text)
    return Demands(
        request=parts.request,
        count=not separator and not in_words and _is_count(parts),
        yes_no=not separator and _is_yes_no(parts),
        separator=separator,
        decimals=_decimals(text),
        significant=_number_before(r"sig(?:nificant)? (?:fig|dig)", text),
        units=_units(text),
        keeps=frozenset(keeps),
    )


def _is_count(parts: Wording) -> bool:
    request = parts.request
    if request.count("how many") != 1 or re.search(r"\b(?:name|identify|which)\b", parts.later):
        return False
    return not _OTHER_REQUEST.search(request) and not re.match(_AUXILIARY + " (?:it|the) ", request)


def _is_yes_no(parts: Wording) -> bool:
    request, later, text = parts
    if re.search(r"\bif (?:so|yes|not|it (?:is|does))\b|\bexplain\b|\band why\b", request + later):
        return False
    if re.search(r"\byes\W{0,2}(?: or |/)\W?no\b", text):
        return True
    if " or " in later or re.search(r"\btrue\W{0,2}(?: or |/)\W?false\b", text):
        return False  # The question offers two other answers to choose from.
    if not request.endswith("?") or _OTHER_REQUEST.match(request) or "how m" in request:
        return False
    opening = re.search(rf"(?:^|[,:] )({_AUXILIARY})(?:n't)? (?!you\b)(.*)", request)
    if not opening or re.search(r"\b(?:what|which|how|who)\b", request[: opening.start()]):
        return False
    verb, rest = opening.groups()
    # "Will Smith starred in which film?" only looks like a yes/no question.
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
    on_lines = r"\b(?:(?:one|1)(?: \w+)? (?:per|on each|to a)|own|separate|a new) lines?\b"
    if re.search(on_lines, text) and "list" in text:
        return "\n"
    if symbol := re.search(r"\b(?:separat|delimit|join)\w* (?:by|with) [\"'](.{1,4}?)[\"']", text):
        return symbol[1]
    if re.search(r"\b(?:separat|delimit)\w* (?:\w+ ){0,3}(?:by|with) ", text):
        return None  # The question asks for a separator that we do not recognise.
    if re.search(r"(?:^|[.?:] |please )list\b|\b(?:as|give|provide|return)(?: me)? an? list", text):
        return "," if tight else ", "
    return None


def _forbids_spaces(text: str) -> bool:
    """Whether `text` forbids spaces in the answer. "No deck space" and "no spaces left" do not."""
    space = r"(?:white[ -]?spaces?|spaces?|spacing|blanks?)\b"
    # "Don't forget the space" forbids nothing.
    text = re.sub(
        r"(?:not|n't|never) (?:count|forget|omit|remove|drop|strip|leave out)\b", "", text
    )
    negation = (
        r"(?:\b(?:no|not|never|without|zero|omit\w*|remov\w+|avoid\w*|exclud\w+|strip\w*|drop"
        r"|leave out)|n't)\b"
    )
    between = rf"(?: (?:{any_of('before_spaces')}|[\w-]+(?: \w+)? n?or\b)){{0,5}}"
    ending = rf"(?! (?!{any_of('after_spaces')})\w)"
    banned = r" (?:\w+ ){0,2}(?:not|forbidden|removed|omitted|stripped)\b|[ -]free\b|\w* aren't"
    subject = r"(?:^|[.?!,;:] |\(|\b(?:and|but|any|all|the|with|be|it|a|that|extra) )"
    forbidden = rf"{negation}{between} {space}{ending}|{subject}{space}(?:{banned})|\bunspaced\b"
    return bool(re.search(forbidden, text))


def _decimals(text: str) -> int | None:
    if (places := _number_before(r"(?:decimals?\b|d\.?p\b|digits? after)", text)) is not None:
        return places
    if nearest := affirmed(r"\b(round\w* (?:\w+ ){0,4})?to (?:the )?nearest (\w+)", text):
        rounds, step = nearest.groups()
        is_amount = step in (*_PLACES, "whole", "integer", "one") or unit(step) in UNITS
        if rounds or is_amount or step.isdigit():  # Not "the road to the nearest town".
            return _PLACES.get(step, 0)
    if nearest := affirmed(rf"\bnearest (whole|integer|{'|'.join(_PLACES)})\b", text):
        return _PLACES.get(nearest[1], 0)
    return 0 if affirmed(r"\b(?:as|to) an? (?:integer|whole number)", text) else None


def _number_before(phrase: str, text: str) -> int | None:
    found = affirmed(rf"\b([0-9]{{1,2}}|{'|'.join(NUMBER_WORDS)})[ -]{phrase}", text)
    return int(NUMBER_WORDS.get(found[1], found[1])) if found else None


def _units(text: str) -> frozenset[str]:
    named = re.findall(r"\b(?:how many|number of|in|what|nearest) (?=(\S+)(?: (\S+))?)", text)
    return frozenset(unit(word.strip(".,?!()")) for pair in named for word in pair if word)
