"""Search, read the best pages, and keep their sentences and table rows closest to the query."""

import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from tools.base.errors import InputError
from tools.html.links import labels_only
from tools.text.excerpts import context_of
from tools.text.matching import fold
from tools.text.passages import Passage, cells_of, passages_in, sentence_groups
from tools.text.ranking import Rerank, keywords, scores
from tools.web.http.addresses import as_url
from tools.web.http.errors import RefusedError, WebError
from tools.web.pages.hits import Hit, without_leaks
from tools.web.pages.page import Page, PageReader, WallError
from tools.web.pages.visit import Render
from tools.web.search.extremes import extremes
from tools.web.search.search import Search

PAGES_READ = 4
MAX_CHARACTERS = 3000
_HITS_TRIED = 8
_SECONDS_A_PAGE = 15
_GROUP_CHARS = 240  # A longer paragraph is cut between sentences, so that more places fit.
_CANDIDATES = 120
_RERANKED = 200
# On the reranker's scale, where a passage with the answer scores about ten more than others.
_A_NAME = 6  # Added for each name that a passage shares with the query and with a hit's title.
_NEAR_THE_BEST = 1  # How far below the best score a passage may be, to be shown first.
_LATER_HIT = 0.97  # A passage's score is multiplied by this for each hit above its page.
_SNIPPET = 0.8  # A snippet is cut and may be old, so the page's own passage is preferred.
_WITH_A_FIGURE = 1.1  # Where the words do not decide, such a passage more often holds a fact.
_EXTREME = 1.05  # The sentence about a column comes before the rows of a long table.
_AMONG_THE_BEST = 0.85  # The share of the best score that a passage needs to be shown first.
_ADDRESS = re.compile(r"https?://[^\s<>\"']*[^\s<>\"'.,;:?!]")
_SENTENCE = re.compile(r"(?:\S+ ){4}\S*[.!?]|\u3002")
_FORM = re.compile(r"Form \d+: (?:GET|POST) ")
_CLUTTER = re.compile(r"\*\*|\[(?:\d{1,3}|[a-z]|note \d+)\]")


class _Found(NamedTuple):
    hit: Hit
    text: str
    context: str
    weight: float
    heading: str = ""
    table: tuple[str, ...] = ()
    """Identifies the passage's table, if the passage is a row."""
    cells: tuple[tuple[str, str], ...] = ()
    """A row's cells, each after the name of its column."""
    continues: bool = False
    """Whether it is in the same paragraph as the passage before it."""


class _Choice(NamedTuple):
    is_weak: bool
    number: int
    """The passage's index among those found."""


def look_up(
    search: Search,
    reader: PageReader,
    query: str,
    size: int,
    render: Render | None = None,
    rerank: Rerank | None = None,
) -> str:
    """Return the best passages, in at most `size` characters. A URL in the query skips search."""
    if not (query := " ".join(query.split())):
        raise InputError("The query is empty. Give a few keywords.")
    size = min(size, MAX_CHARACTERS)
    addresses = _ADDRESS.findall(query)
    hits = [Hit("", url, "") for url in addresses] or _hits(search, query)
    pages = _read(reader, hits, render, must_succeed=bool(addresses))
    found = []
    for rank, hit in enumerate(hits):
        weight = _LATER_HIT**rank
        if hit.is_answer_box:
            found.append(_Found(hit, hit.snippet[: size // 4], hit.title, weight, "Answer box"))
        elif page := pages.get(hit.url):
            found += _passages(page, hit, weight, longest=max(size // 3, 200))
        elif hit.snippet:
            text = " ".join(hit.snippet.split())[:300]
            found.append(_Found(hit, text, hit.title, weight * _SNIPPET, "Search snippet"))
    words = _ADDRESS.sub("", query)
    found = list(_with_extremes(found, words))
    ranked = _ranked(found, words)
    if rerank and fold(words).isascii():  # The model knows only the Latin alphabet.
        ranked = _reranked(found, ranked, words, rerank)
    if addresses and not ranked:
        ranked = [_Choice(False, index) for index in range(len(found))]
    if not ranked:
        listed = "".join(f"\n{hit.title[:80]}: {hit.url}" for hit in hits[:3])
        return f"No page that was found has these words. Try other words.{listed}"[:size]
    return _fitted(found, ranked, size)


def _with_extremes(found: list[_Found], query: str) -> Iterator[_Found]:
    """Add the highest and lowest rows of each table after it."""
    for _, group in groupby(found, lambda passage: passage.table):
        yield from (passages := list(group))
        rows = [dict(passage.cells) for passage in passages]
        for text in extremes(rows, query):
            yield passages[0]._replace(text=text, table=(), weight=passages[0].weight * _EXTREME)


def _ranked(found: list[_Found], query: str) -> list[_Choice]:
    """The passages that match at all, if only through their page's title, with the best first.

    So the room that the closest passages leave goes to others from the pages on the subject.
    """
    hits = list(dict.fromkeys(passage.hit for passage in found))
    by_title = dict(zip(hits, scores(query, [(hit.title, "") for hit in hits]), strict=True))
    in_context = scores(query, [(passage.text, passage.context) for passage in found])
    alone = scores(query, [(passage.text, passage.heading) for passage in found])
    points = []
    for passage, score, matches_itself in zip(found, in_context, alone, strict=True):
        # Menus and captions are no sentences, and would fill the room for their page's title alone.
        is_wanted = matches_itself or passage.table or _SENTENCE.search(passage.text)
        weight = passage.weight * (_WITH_A_FIGURE if re.search(r"\d", passage.text) else 1)
        points.append((score + by_title[passage.hit]) * weight if is_wanted else 0)
    order = sorted(range(len(found)), key=lambda index: -points[index])
    least = max(points, default=0) * _AMONG_THE_BEST
    return [_Choice(points[index] < least, index) for index in order if points[index]]


def _reranked(
    found: list[_Found], ranked: list[_Choice], query: str, rerank: Rerank
) -> list[_Choice]:
    """The first of `ranked` in order of meaning, which finds "wed" for "marriage"."""
    passages = {number: found[number] for _, number in ranked[:_RERANKED]}
    texts = [
        f"{passage.hit.title[:60]}. {passage.heading}: {passage.text}"
        for passage in passages.values()
    ]
    # The model hardly tells a page's subject from another with a similar name.
    titles = {passage.hit.title for passage in passages.values()}
    in_titles = {word for title in titles for word in keywords(title)}
    names = in_titles.intersection(keywords(" ".join(re.findall(r"\b[A-Z]\w*", query))))
    points = {
        number: score + _A_NAME * len(names.intersection(re.findall(r"[^\W_]+", fold(text))))
        for number, text, score in zip(passages, texts, rerank(query, texts), strict=True)
    }
    best = max(points.values(), default=0)
    for number in [number + 1 for number in points if points[number] == best]:
        if number < len(found) and found[number].continues:  # It may go on to give the fact.
            points[number] = best
    order = sorted(points, key=lambda number: -points[number])
    return [_Choice(points[number] < best - _NEAR_THE_BEST, number) for number in order]


def _hits(search: Search, query: str) -> list[Hit]:
    try:
        hits = search.hits(query)
    except WebError as error:
        raise WebError(f"{error} Try fewer or other words.") from error
    if not (safe := without_leaks(hits, search.web.guard)):
        raise RefusedError(
            "All hits are withheld, since they may hold a ready-made answer. "
            "Search for the facts, not for the question."
        )
    return safe[:_HITS_TRIED]


def _read(
    reader: PageReader, hits: list[Hit], render: Render | None, *, must_succeed: bool
) -> dict[str, Page]:
    """Return the first pages that can be read. They are fetched in parallel and parsed in turn."""
    web = reader.web.with_one_try(_SECONDS_A_PAGE)
    pages: dict[str, Page] = {}
    waiting = [hit.url for hit in hits if not hit.is_answer_box]
    passed_over = () if must_succeed else (WebError, InputError)
    while batch := waiting[: PAGES_READ - len(pages)]:
        del waiting[: len(batch)]
        with ThreadPoolExecutor(len(batch)) as pool:
            fetches = [pool.submit(lambda url: web.fetch(as_url(url)), url) for url in batch]
        for url, fetch in zip(batch, fetches, strict=True):
            with suppress(*passed_over):
                try:
                    page = reader.read(fetch.result())
                    text = reader.read_file(page.long_pdf).text if page.long_pdf else page.text
                    pages[url] = replace(page, text=text)
                    web.keep(fetch.result())
                except WallError as wall:
                    if wall.page.obstacle != "shell" or not render:
                        raise
                    # The browser is slow, so use it for one page only.
                    pages[url], render = render(url), None
    return pages


def _passages(page: Page, hit: Hit, weight: float, longest: int) -> list[_Found]:
    text = page.text
    if page.content:
        text = labels_only(f"{page.content['about']}\n\n{page.content['body']}")
        text = _CLUTTER.sub("", text)
        hit = hit._replace(title=page.content["title"] or hit.title)
    found = []
    for passage in passages_in(text, longest):
        words = text[passage.start : passage.end].strip()
        is_header = passage.kind == "row" and not passage.header and len(cells_of(words)) != 2
        if passage.kind == "heading" or is_header or _FORM.match(words):
            continue
        is_row = passage.kind == "row"
        table = (hit.url, *passage.headings, passage.lead, passage.header) if is_row else ()
        above = [
            *(title for title in passage.headings[-1:] if title not in hit.title),
            passage.lead,
        ]
        heading = ", ".join(_short(line.strip(": ")) for line in above if line)
        context = f"{hit.title}\n{context_of(passage._replace(header=''))}"
        if is_row:
            cells = _named_cells(words, passage)
            shown = _as_sentence(cells)[: 2 * longest]
            found.append(_Found(hit, shown, context, weight, heading, table, cells))
            continue
        for number, shown in enumerate(sentence_groups(" ".join(words.split()), _GROUP_CHARS)):
            found.append(_Found(hit, shown, context, weight, heading, continues=number > 0))
    return found


def _short(heading: str) -> str:
    return heading if len(heading) <= 80 else f"{heading[:80].rsplit(' ', 1)[0]} ..."


def _named_cells(row: str, passage: Passage) -> tuple[tuple[str, str], ...]:
    cells = [cell.replace("<br>- ", ", ").removeprefix("- ") for cell in cells_of(row)]
    cells = [cell.replace("<br>", " ") for cell in cells]
    header = [cells_of(line.replace("<br>", " ")) for line in passage.header.splitlines()]
    names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*header, strict=False)]
    return tuple(zip([*names, *[""] * len(cells)], cells, strict=False))


def _as_sentence(cells: tuple[tuple[str, str], ...]) -> str:
    """Write a table row as "column: value" pairs, which a small model reads best."""
    # In a two-column table, the first row may be a header or just another name and value.
    if len(cells) == 2:
        return ": ".join(dict.fromkeys(cell for _, cell in cells if cell))
    texts = (f"{name}: {cell}" if name and name != cell else cell for name, cell in cells if cell)
    return "; ".join(dict.fromkeys(texts))


def _fitted(found: list[_Found], ranked: list[_Choice], size: int) -> str:
    """Format the first passages that fit in `size`, leaving out any that repeats another."""
    rows = Counter(passage.table for passage in found)
    chosen: list[_Choice] = []
    for choice in ranked[:_CANDIDATES]:
        is_new = all(found[choice.number].text not in found[other].text for _, other in chosen)
        if is_new and (not chosen or len(_written(found, [*chosen, choice], rows)) <= size):
            chosen.append(choice)
    return _written(found, chosen, rows)[:size]


def _written(found: list[_Found], chosen: list[_Choice], rows: Counter[tuple[str, ...]]) -> str:
    """Format the passages by page, the best page first. Each page starts with its best ones."""
    shown = Counter(found[index].table for _, index in chosen)
    pages = []
    for hit in dict.fromkeys(found[index].hit for _, index in chosen):
        lines, above = [f"{hit.title[:100]} ({hit.url})".removesuffix("()").strip()], ""
        indexes = [index for _, index in sorted(chosen) if found[index].hit == hit]
        for before, index in pairwise([-1, *indexes]):
            passage = found[index]
            heading = passage.heading
            if passage.table and shown[passage.table] < rows[passage.table]:
                heading += f" ({shown[passage.table]} of the table's {rows[passage.table]} rows)"
            if heading != above:
                lines.append(f"{heading.strip() or 'Elsewhere'}:")
            if passage.continues and before == index - 1:
                lines[-1] += f" {passage.text}"
            else:
                lines.append(f"- {passage.text.removeprefix('- ')}")
            above = heading
        pages.append("\n".join(lines))
    return "\n\n".join(pages)
