"""Find the words of a question that are about its answer.

"The table gives figures in thousands" describes the data, and "Answer in thousands" the answer.
Sentences about the data are dropped first, and then such clauses in the sentences that remain.
All text that leaves this module is in lower case.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from agent.postprocess.vocabulary import any_of

_QUOTED = re.compile(r'"[^"\n]{0,200}"|“[^“”\n]{0,200}”')
_TITLE = re.compile(r"""["“][A-Z][\w',]* (?:[\w',]+ ){0,12}[A-Z][\w']*["”]""")
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|Mt|No|vs)\.)(?<!\b(?:e\.g|i\.e|Mrs)\.)\s"
    r"|\n(?![a-z])"
)
_NEGATION = re.compile(
    r"\b(?:(?<!or )(?<!/)no|not|never"  # "Yes or no" negates nothing.
    r"|without|omit\w*|exclud\w+|drop|remov\w+|avoid|leave out|forget)\b|n't"
)

_FORM_NOUN = any_of("form_nouns")
_POLITE = r"(?:(?:please|just|only|then|also|and|but|so|now|finally|always|kindly),? ){0,3}"
_NOT = r"(?:(?:do not|don't|never) )?"
_CLAUSE_START = rf"(?:^\W{{0,4}}|[,:;] |\(| and ){_POLITE}"
_ANSWER_VERB = rf"{_NOT}{any_of('answer_verbs')}"

# Patterns that classify a whole sentence.
_NAMES_THE_ANSWER = re.compile(
    rf"\b(?:answer|response|reply)\b(?! {any_of('source_nouns')})"
    r"|\b(?:your|final) (?:result|output|list)|\bthe (?:grader|scorer)\b"
    r"|\bi(?: do not| don't)?(?: want| need|'d like| would like)\b"
    r"|\byou(?:'d| would| should| must)\b|^(?:the )?(?:\w+ )?format(?: is|:)"
)
_COMMAND = re.compile(rf"{_CLAUSE_START}{_ANSWER_VERB}")
_RULE = re.compile(any_of("rule_words"))
_RULE_ABOUT_FORM = re.compile(
    rf"(?:\w+ ){{0,2}}(?:{_FORM_NOUN}|list|result|output) (?:\w+ ){{0,2}}{_RULE.pattern}"
)
_STATEMENT = re.compile(
    rf"^{any_of('statement_openings')}| {any_of('describing_verbs')}"
    r"| \w+ed (?:the|them|their|his|her|its?)\b"
)
_REQUEST = re.compile(rf"{_CLAUSE_START}{any_of('request_verbs')}")

# Patterns for clauses. A clause ends at a punctuation mark, but not inside "1,200" or "4.5".
_IN_CLAUSE = r"(?:[^,;:.?!()]|[,.](?=\d))"
_OTHER_WORDS = rf"(?:(?!{_FORM_NOUN})[\w'-]+ )"
_NEXT_REQUEST = rf" and {_POLITE}{_ANSWER_VERB}| (?:what|how)\b| (?:list|give|find) the\b"
# "Ignore the tugs", "Use the column with…", "If the rows are sorted,"
_DATA_COMMAND = re.compile(
    rf"{_CLAUSE_START}(?:{_NOT}{any_of('data_verbs')}"
    rf"|{_NOT}{any_of('selecting_verbs')} {_OTHER_WORDS}{{1,4}}{any_of('selecting_words')}"
    rf"|{_NOT}(?:use|using|{any_of('selecting_verbs')}) "
    rf"{_OTHER_WORDS}{{0,3}}{any_of('source_nouns')}"
    rf"|(?:if|since|because|although|given)\b(?={_IN_CLAUSE}{{1,200}},))"
    rf"(?:(?!{_NEXT_REQUEST}){_IN_CLAUSE})*"
)
# "are written in words", "have no blanks". The match stops before an instruction: "…in litres".
_DESCRIPTION = (
    r"(?:(?:is|are|was|were)(?: not|n't)? (?:\w+ly )?"
    rf"(?:{any_of('shown_participles')}(?: out)?(?: (?:in|with|by|to|as))?|in|within)"
    rf"|(?:(?:do|does|did)(?: not|n't) )?{any_of('having_verbs')}(?: (?:in|with|as))?)"
    rf" (?:(?! {any_of('demand_openings')}){_IN_CLAUSE})*"
)
_RELATIVE_CLAUSE = re.compile(
    rf"(?<=\w),? (?:(?:that|which|who|where(?: \w+){{1,3}}) {_DESCRIPTION}"
    rf"|whose(?: \w+){{1,3}} (?:{_DESCRIPTION}|(?:is|are|was|were)\b))"
)
_PREDICATE = re.compile(
    rf"(?<=\w)(?<!\byou) (?:{_DESCRIPTION}"
    rf"|(?:printed|shown|listed|marked|typed|recorded) (?:in|with|without) \w+(?: \w+)?)"
)


class Wording(NamedTuple):
    request: str
    """The sentence that asks the question. Empty if there are several such sentences."""
    later: str
    """The instructions that follow the request."""
    instructions: str
    """Every sentence that asks or instructs, without its clauses about the data."""


@lru_cache(maxsize=256)
def wording(question: str) -> Wording:
    # A quoted title asks for nothing, and a question mark inside quotes ends no sentence.
    masked = _QUOTED.sub(lambda quote: re.sub(r"[?!]|\.(?!\d)|How Many", "", quote[0]), question)
    masked = _TITLE.sub(lambda title: title[0] if _is_template(title[0]) else '"title"', masked)
    sentences = [lower(part) for part in _SENTENCE_END.split(masked) if part.strip()] or [""]
    asking = [index for index, sentence in enumerate(sentences) if sentence.endswith("?")]
    first = asking[0] if asking else _find_request(sentences)

    earlier = [_instruction(sentence, follows_request=False) for sentence in sentences[:first]]
    later = [_instruction(sentence, follows_request=True) for sentence in sentences[first + 1 :]]
    instructions = [*earlier, _without_data_clauses(sentences[first]), *later]
    return Wording(
        "" if len(asking) > 1 else sentences[first],
        " ".join(filter(None, later)),
        " ".join(filter(None, instructions)),
    )


def _is_template(quoted: str) -> bool:
    """Whether `quoted` shows the answer's form, as "Surname, Initial" and "First Name" do."""
    return bool(re.fullmatch(r".(?:\w+ )?\w+, \w+(?: \w+)?.", quoted)) or "Name" in quoted


def _find_request(sentences: list[str]) -> int:
    """The index of the last "Find…" or "List…" sentence, or else of the last plain sentence."""
    requests = [i for i, sentence in enumerate(sentences) if _REQUEST.search(sentence)]
    plain = [
        i
        for i, sentence in enumerate(sentences)
        if not re.match("answer|give|reply|write|round|use", sentence)
        and not _DATA_COMMAND.match(sentence)
    ]
    return (requests or plain or [len(sentences) - 1])[-1]


def _instruction(sentence: str, *, follows_request: bool) -> str:
    """What `sentence` says about the answer. Empty if it is all about the data."""
    rest = _without_data_clauses(
        re.sub(r"^(?:please )?(?:note|remember)(?: that|:) ", "", sentence)
    )
    if sentence.endswith("?") or _COMMAND.search(rest) or _RULE_ABOUT_FORM.match(rest):
        return rest
    if _NAMES_THE_ANSWER.search(rest):
        return rest
    # After the request, "They must be sorted" and a bare "No spaces" are about the answer too.
    is_demand = _RULE.search(rest) or not _STATEMENT.search(rest)
    return rest if follows_request and is_demand and re.search(r"\w", rest) else ""


def _without_data_clauses(sentence: str) -> str:
    def drop(clause: re.Match[str]) -> str:
        return clause[0] if _NAMES_THE_ANSWER.search(clause[0]) else ""

    sentence = _DATA_COMMAND.sub(drop, sentence)
    if not re.search(r"\b(?:answer|list|string|sure|ensure) (?:that|which) ", sentence):
        sentence = _RELATIVE_CLAUSE.sub(drop, sentence)
    if sentence.endswith("?") and not _NAMES_THE_ANSWER.search(sentence):
        sentence = _PREDICATE.sub("", sentence)
    return sentence.lstrip(",;: ")


def wants(question: str, pattern: str) -> re.Match[str] | None:
    """The first match of `pattern` in the question's instructions that is not negated."""
    return affirmed(pattern, wording(question).instructions)


def mentions(question: str, pattern: str) -> re.Match[str] | None:
    """The first match of `pattern` in the question's instructions, negated or not."""
    return re.search(pattern, wording(question).instructions)


def affirmed(pattern: str, text: str) -> re.Match[str] | None:
    """The first match that is not negated in its clause. "Do not omit" is not a negation."""
    for match in re.finditer(pattern, text):
        before = re.split(r"[.?!;:,(]|\bbut\b", text[max(0, match.start() - 40) : match.start()])
        clause = before[-1] + match[0]
        twice = re.search(
            r"(?:not|n't|never) (?:omit|exclude|drop|remove|leave out|forget)", clause
        )
        if twice or not _NEGATION.search(clause):
            return match
    return None


def lower(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split())
