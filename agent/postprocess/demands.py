"""Read what form of answer a question asks for. A test that is in doubt says no."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agent.postprocess.vocabulary import NUMBER_WORDS, SEPARATORS, unit

_QUOTED = re.compile(r'"[^"\n]{0,200}"|“[^“”\n]{0,200}”')
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|Mt|No|vs)\.)(?<!\b(?:e\.g|i\.e|Mrs)\.)\s|\n"
)
_NEGATION = re.compile(r"\b(?:no|not|never|without|omit|exclud|drop|remov|avoid|leave out)|n't")
_AUXILIARY = (
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)(?:n't)?"
)
_OTHER_REQUEST = re.compile(
    r"(?:^|[,;:] |\b(?:and|then) )(?:(?:in|on|at|for|to|by) )?"
    rf"(?:who|whose|what|which|why|name|identify|(?:when|where) {_AUXILIARY})\b"
)
_ASKS_FOR = r"\b(?:includ\w+|with|keep\w*|add|use|using|show\w*|followed by|append\w*)\b[^.?]{0,30}"
_EXAMPLE = r"\b(?:e\.g\.|like|such as|for example|example|format(?:ted)?(?: as)?|form)[,:]? [\"']?"


@dataclass(frozen=True)
class Demands:
    """What a question says about the form of its answer."""

    request: str  # The sentence that asks, in lower case.
    count: bool  # One whole number, in digits.
    yes_no: bool
    separator: str | None  # What joins the items, if a list is asked for.
    decimals: int | None
    units: frozenset[str]  # The units that the question names, so the answer need not.
    keeps: frozenset[str]  # The keys of `_KEEPS` that the answer is to keep.


# Things that post-processing removes, and how a question asks for them to stay.
_KEEPS = {
    "currency": rf"{_ASKS_FOR}(?:(?:currency|dollar|euro|pound|yen) (?:symbol|sign)|currency\b"
    rf"|[$€£¥](?! ?\d)|\bsymbol)|{_EXAMPLE}[$€£¥]",
    "percent": rf"{_ASKS_FOR}(?:percent(?:age)? (?:symbol|sign)|(?<!\d)%|\bsymbol)"
    rf"|{_EXAMPLE}[\dx.]{{1,12}} ?%",
    "unit": rf"{_ASKS_FOR}\bunits?\b(?! (?:price|cost|sold))|\band (?:its|the) units?\b"
    rf"|{_EXAMPLE}[\d.]{{1,12}} ?(?!or\b|and\b)[a-z°]",
    "commas": r"thousands?[ -]separators?|\b(?:with|us(?:e|ing)|includ\w+|keep) (?:the )?commas"
    rf"|comma[ -]group|{_EXAMPLE}\W?\d{{1,3}},\d{{3}}",
    "decimals": r"\bdecimals?\b|significant (?:fig|dig)|nearest (?:tenth|hundredth|thousandth)"
    r"|\bas a float|\b\d ?d\.?p\b",
    "words": r"\b(?:in|as|using) (?:an? |english )?words?\b|\bspel[lt]\w*\b[^.?]{0,20}\bout\b"
    r"|\bspell\b|roman numeral|\bwrit\w+ (?:it |the numbers? )?out\b|numbers? in plain text",
    "sentence": r"\bsentence|\bpunctuation|full stop|\b(?:final|trailing) (?:period|dot)",
    "quotes": rf"(?:{_ASKS_FOR}|\bin )(?:double |single )?(?:quotes|quotation marks|backticks)",
    "brackets": r"\bbrackets|\bparenthes[ei]s|\b(?:python|json) (?:list|array|tuple)|\bas json",
    "case": r"\b(?:lower|upper)[ -]?case|\ball caps|\bcapital(?:s\b| letters|i[sz])",
    "everything": r"\bverbatim|\bexactly as\b|letter for letter|\bexact (?:text|output|string)"
    r"|\bwhat (?:\w+ ){0,3}(?:does|did|will|would)\b[^.?]{0,60}\b(?:print|output)\b",
}


@lru_cache(maxsize=256)
def demands(question: str) -> Demands:
    text = _lower(question)
    request, later = _request(question)
    separator = _separator(text)
    keeps = frozenset(name for name, pattern in _KEEPS.items() if wants(question, pattern))
    return Demands(
        request=request,
        count=not separator and "words" not in keeps and _is_count(request, later),
        yes_no=not separator and _is_yes_no(text, request, later),
        separator=separator,
        decimals=_decimals(text),
        units=_units(text),
        keeps=keeps,
    )


def wants(question: str, pattern: str) -> bool:
    """Whether the question says `pattern`, other than to forbid it."""
    text = _lower(question)
    for match in re.finditer(pattern, text):
        before = re.split(r"[.?!;:,(]|\bbut\b", text[max(0, match.start() - 40) : match.start()])
        if not _NEGATION.search(before[-1] + match[0]):
            return True
    return False


def _lower(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split())


def _request(question: str) -> tuple[str, str]:
    """The sentence that asks, and what follows it. Two questions in one have no such sentence."""
    # A question mark inside a quoted title asks nothing.
    masked = _QUOTED.sub(lambda quote: re.sub(r"[.?!]", "", quote[0]), question)
    sentences = [_lower(part) for part in _SENTENCE_END.split(masked) if part.strip()] or [""]
    asking = [index for index, sentence in enumerate(sentences) if sentence.endswith("?")]
    if len(asking) > 1:
        return "", ""
    index = asking[0] if asking else len(sentences) - 1
    while not asking and index and re.match(r"answer|give|reply|write|round|use", sentences[index]):
        index -= 1
    return sentences[index], " ".join(sentences[index + 1 :])


def _is_count(request: str, later: str) -> bool:
    if request.count("how many") != 1 or re.search(r"\bname\b|\bidentify\b|\bwhich\b", later):
        return False
    return not _OTHER_REQUEST.search(request) and not re.match(_AUXILIARY + " (?:it|the) ", request)


def _is_yes_no(text: str, request: str, later: str) -> bool:
    if re.search(r"\bif (?:so|yes|not|it (?:is|does))\b|\bexplain\b|\band why\b", later + request):
        return False
    if re.search(r"\byes\W{0,2}(?: or |/)\W?no\b", text):
        return True
    if " or " in later or re.search(r"\btrue\W{0,2}(?: or |/)\W?false\b", text):
        return False  # It names its own two answers.
    if not request.endswith("?") or _OTHER_REQUEST.match(request) or "how m" in request:
        return False
    opening = re.search(rf"(?:^|[,:] )({_AUXILIARY}) (?!you\b)(.*)", request)
    if not opening or re.search(r"\b(?:what|which|how|who)\b", request[: opening.start()]):
        return False
    verb, rest = opening.groups()
    # "Will Smith starred in which film?" only looks like one.
    asks_more = verb in ("will", "may") and re.search(r"\b(?:what|which|who|whom|where)\b", rest)
    offers_choice = re.search(r" or (?!not|equal|more|less|fewer|after|before|\w+er\b)", rest)
    return not (asks_more or offers_choice or re.search(r"\band (?:what|which|who|when)\b", rest))


def _separator(text: str) -> str | None:
    # A comma-separated attachment and a thousands separator say nothing about a list.
    text = re.sub(
        r"(?:separated|delimited)(?: \w+)? (?:file|data|table)|thousands?[ -]sep", "", text
    )
    for name, separator in SEPARATORS.items():
        named = (
            rf"\b(?:{name})[ -]?(?:sep[ae]rated|delimited)"
            rf"|\b(?:sep[ae]rat|delimit|join)\w*\b[^.?,]{{0,40}}?\b(?:by|with|using) "
            rf"(?:(?:a|an|one|single|only|just|the) ){{0,2}}(?:{name})(?:e?s)?\b"
            rf"|\b(?:{name})(?:e?s)? (?:between|to separate|as (?:the |a )?(?:separator|delimiter))"
        )
        if wants(text, named):
            return separator.rstrip(" ") or separator if _forbids_spaces(text) else separator
    if re.search(r"\b(?:per|each|own|separate|new) lines?\b", text) and "list" in text:
        return "\n"
    if symbol := re.search(r"\b(?:separat|delimit|join)\w* (?:by|with) [\"'](.{1,4}?)[\"']", text):
        return symbol[1]
    if re.search(r"\b(?:separat|delimit)\w* (?:\w+ ){0,3}(?:by|with) ", text):
        return None
    if re.search(
        r"(?:^|[.?:] |please )list\b|\b(?:as|give|provide|return)(?: me)? an? list\b", text
    ):
        return "," if _forbids_spaces(text) else ", "
    return None


def _forbids_spaces(text: str) -> bool:
    space = r"(?:white[ -]?spaces?|spaces?|spacing|blanks?)\b"
    before = r"(?:\b(?:no|not|never|without|omit\w*|remov\w+|avoid\w*|exclud\w+|leave out)|n't)\b"
    after = r" (?:\w+ ){0,2}(?:not|forbidden|removed|omitted|stripped)\b|[ -]free\b|\w* aren't"
    filler = r"(?: (?!and\b|but\b|with\b)[\w-]+){0,4}"
    return bool(re.search(rf"{before}{filler} {space}|\b{space}(?:{after})|\bunspaced\b", text))


def _decimals(text: str) -> int | None:
    if places := re.search(r"\b(\w+)[ -](?:decimals?\b|d\.?p\b|digits? after)", text):
        count = places[1]
        if re.fullmatch(r"[0-9]{1,2}", count) or count in NUMBER_WORDS:
            return NUMBER_WORDS[count] if count in NUMBER_WORDS else int(count)
    if nearest := re.search(r"\bnearest (\w+)", text):
        named = {"thousandth": 3, "hundredth": 2, "cent": 2, "penny": 2, "tenth": 1}
        return (named | {"ten": -1, "hundred": -2, "thousand": -3, "million": -6}).get(
            nearest[1], 0
        )
    return 0 if re.search(r"\b(?:as|to) an? (?:integer|whole number)", text) else None


def _units(text: str) -> frozenset[str]:
    named = re.findall(r"\b(?:how many|number of|in|what|nearest) (?=(\S+)(?: (\S+))?)", text)
    return frozenset(unit(word.strip(".,?!()")) for pair in named for word in pair if word)
