"""Have a model read all of a long text for one question, so that only its findings are kept."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from tools.base.errors import GaiaError, InputError
from tools.base.record import digest
from tools.base.settings import package_data
from tools.base.waiting import map_at_once
from tools.text.excerpts import LongText
from tools.text.quotations import Quotable

MAX_CHARACTERS = 1_000_000
MAX_PIECES = 40
PIECE_BYTES = 80_000  # Models overlook more in a longer piece, and pieces are read at once.
_SMALLEST_PIECE = 2000
_PROMPT = package_data(__file__, "reading.yaml")
_NOT_FOUND = re.compile(r"(?i)\W*not found\W*")


class ReadingError(GaiaError):
    """The model did not read a piece. `ask` raises this, and the other pieces are still read."""


class PieceTooLongError(ReadingError):
    """The piece does not fit the model's context, so it is read in halves."""


class _Span(NamedTuple):
    start: int
    end: int


class _Finding(NamedTuple):
    span: _Span
    reply: str = ""
    """Empty if the piece has nothing on the question, or was not read."""
    failure: str = ""


@dataclass(frozen=True)
class TextReader:
    """`ask(system, request)` returns a model's reply, and is called from several threads."""

    ask: Callable[[str, str], str]
    piece_bytes: Callable[[], int] = lambda: PIECE_BYTES
    """Called only once a text is to be read, since it may need to load the model."""

    def answer(self, question: str, text: LongText, title: str = "", part: int = 0) -> str:
        """What the model finds in `text`, or in one part of it, with each quotation checked."""
        whole = _Span(*text.span_of(part)) if part else _Span(0, len(text.text))
        size = whole.end - whole.start
        if not text.text.strip():
            raise InputError("There is no text to read.")
        pieces = _split(text, whole, self.piece_bytes()) if size <= MAX_CHARACTERS else []
        if not 0 < len(pieces) <= MAX_PIECES:
            raise InputError(
                f"The text has {size:,} characters, which is too much to read for one question.",
                "Use search=, or add section= or part=, or work on the text in code.",
            )
        read = partial(self._read, question, text, title)
        findings = list(chain.from_iterable(map_at_once(read, pieces)))
        if all(finding.failure for finding in findings):
            raise ReadingError(
                f"The text was not read: {findings[0].failure}", "Use search=, section= or part=."
            )
        return _report(text, findings, size)

    def _read(self, question: str, text: LongText, title: str, span: _Span) -> list[_Finding]:
        is_piece = span != (0, len(text.text))
        above = [title, text.context_at(span.start) if is_piece else ""]
        shown = "\n\n".join(filter(None, [*above, text.text[span.start : span.end]]))
        scope = f"{_PROMPT['piece']}\n" if is_piece else ""
        fields = {"question": question, "text": shown, "tag": digest(shown)[:6], "scope": scope}
        try:
            reply = self.ask(_PROMPT["system"], _PROMPT["request"].format(**fields)).strip()
        except ReadingError as error:
            if isinstance(error, PieceTooLongError) and span.end - span.start > _SMALLEST_PIECE:
                halves = (self._read(question, text, title, half) for half in _halves(text, span))
                return list(chain.from_iterable(halves))
            return [_Finding(span, failure=error.problem)]
        if not reply:
            return [_Finding(span, failure="The model's reply was empty.")]
        return [_Finding(span, "" if _NOT_FOUND.fullmatch(reply) else reply)]


def _split(text: LongText, span: _Span, most_bytes: int) -> list[_Span]:
    """Bytes predict the number of tokens across languages better than characters do."""
    size = len(text.text[span.start : span.end].encode(errors="replace"))
    if size <= max(most_bytes, _SMALLEST_PIECE):
        return [span]
    return [piece for half in _halves(text, span) for piece in _split(text, half, most_bytes)]


def _halves(text: LongText, span: _Span) -> tuple[_Span, _Span]:
    cut = text.middle_of(*span)
    return _Span(span.start, cut), _Span(cut, span.end)


def _report(text: LongText, findings: list[_Finding], size: int) -> str:
    unread = sum(finding.span.end - finding.span.start for finding in findings if finding.failure)
    amount = f"only {size - unread:,} of {size:,}" if unread else f"all {size:,}"
    if not unread and not any(finding.reply for finding in findings):
        return f"[A model read {amount} characters, and found nothing on this question.]"
    how = f", in {len(findings)} separate pieces" if len(findings) > 1 else ""
    entries = [f"[A model read {amount} characters{how}. Its quotations were checked.]"]
    quotable = Quotable(text.text)
    for (reply, failure), alike in groupby(findings, lambda found: (found.reply, found.failure)):
        spans = [finding.span for finding in alike]
        parts = text.parts_between(spans[0].start, spans[-1].end)
        if failure:
            entries.append(f"NOT READ, so the answer may be there: {parts}. {failure}")
        elif not reply:
            entries.append(f"Nothing in the piece from {parts}.")
        else:
            prose, quotations = quotable.annotate(reply, spans[0].start, text.place_of)
            warning = "" if quotations else "\n(No quotation from the text backs this.)"
            entries.append(f"From {parts}:\n{prose}{warning}" if how else prose + warning)
    return "\n\n".join(entries)
