"""Search, read the best pages, and keep the passages and table rows closest to the query."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tools.base.errors import InputError
from tools.html.links import labels_only
from tools.text.excerpts import context_of
from tools.text.passages import Passage, cells_of, passages_in
from tools.text.ranking import near_best, scores
from tools.web.http.addresses import as_url
from tools.web.http.errors import RefusedError, WebError
from tools.web.pages.hits import Hit, without_leaks
from tools.web.pages.page import Page, PageReader, WallError
from tools.web.pages.visit import Render
from tools.web.search.search import Search

PAGES_READ = 4
MAX_CHARACTERS = 3000
_MAX_PASSAGES = 8  # The rows of a table count as one, since the largest value may be in any row.
# Further paragraphs would mostly match the same common words. Table rows are not counted.
_PARAGRAPHS_A_PAGE = 2
_HITS_TRIED = 8
_SECONDS_A_PAGE = 15
_LATER_HIT = 0.97  # A passage's score is multiplied by this for each hit above its page.
_SNIPPET = 0.8  # A snippet is cut and may be old, so the page's own passage is preferred.
_ADDRESS = re.compile(r"https?://[^\s<>\"']*[^\s<>\"'.,;:?!]")
_CLUTTER = re.compile(r"\*\*|\[(?:\d{1,3}|[a-z]|note \d+)\]")


class _Found(NamedTuple):
    hit: Hit
    text: str
    context: str
    weight: float
    heading: str = ""
    table: tuple[str, ...] = ()
    """Identifies the passage's table, if the passage is a row."""


def look_up(
    search: Search, reader: PageReader, query: str, size: int, render: Render | None = None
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
    points = scores(_ADDRESS.sub("", query), [(each.text, each.context) for each in found])
    points = [score * each.weight for score, each in zip(points, found, strict=True)]
    best = near_best(points) or (list(range(len(found))) if addresses else [])
    best = _on_topic(found, best, _ADDRESS.sub("", query)) or best
    if not best:
        listed = "".join(f"\n{hit.title[:80]}: {hit.url}" for hit in hits[:3])
        return f"No page that was found has these words. Try other words.{listed}"[:size]
    return _fitted(found, best if addresses else _varied(found, best), size)


def _on_topic(found: list[_Found], best: list[int], query: str) -> list[int]:
    """Drop paragraphs that match only through their page's title, except a page's first one."""
    points = scores(query, [(found[index].text, found[index].heading) for index in best])
    if not any(points):
        return []
    return [
        index
        for index, score in zip(best, points, strict=True)
        if score or found[index].table or not index or found[index - 1].hit != found[index].hit
    ]


def _varied(found: list[_Found], best: list[int]) -> list[int]:
    paragraphs: Counter[Hit] = Counter()
    kept = []
    for index in best:
        each = found[index]
        paragraphs[each.hit] += not each.table
        if each.table or paragraphs[each.hit] <= _PARAGRAPHS_A_PAGE:
            kept.append(index)
    return kept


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
    web = replace(reader.web, timeout=min(reader.web.timeout, _SECONDS_A_PAGE), tries=1)
    pages: dict[str, Page] = {}
    waiting = [hit.url for hit in hits if not hit.is_answer_box]
    while batch := waiting[: PAGES_READ - len(pages)]:
        del waiting[: len(batch)]
        with ThreadPoolExecutor(len(batch)) as pool:
            fetches = [pool.submit(lambda url: web.fetch(as_url(url)), url) for url in batch]
        for url, fetch in zip(batch, fetches, strict=True):
            with suppress(*(() if must_succeed else (WebError, InputError))):
                try:
                    pages[url] = reader.read(fetch.result())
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
        if passage.kind == "heading" or is_header:
            continue
        is_row = passage.kind == "row"
        table = (hit.url, *passage.headings, passage.lead, passage.header) if is_row else ()
        above = [*(each for each in passage.headings[-1:] if each not in hit.title), passage.lead]
        heading = ", ".join(_short(each.strip(": ")) for each in above if each)
        shown = _as_sentence(words, passage) if is_row else " ".join(words.split())
        context = f"{hit.title}\n{context_of(passage._replace(header=''))}"
        found.append(_Found(hit, shown[: 2 * longest], context, weight, heading, table))
    return found


def _short(heading: str) -> str:
    return heading if len(heading) <= 80 else f"{heading[:80].rsplit(' ', 1)[0]} ..."


def _as_sentence(row: str, passage: Passage) -> str:
    """Write a table row as "column: value" pairs, which a small model reads best."""
    cells = [cell.replace("<br>- ", ", ").removeprefix("- ") for cell in cells_of(row)]
    cells = [cell.replace("<br>", " ") for cell in cells]
    header = [cells_of(line.replace("<br>", " ")) for line in passage.header.splitlines()]
    # In a two-column table, the first row may be a header or just another name and value.
    if len(cells) == 2:
        return ": ".join(dict.fromkeys(filter(None, cells)))
    names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*header, strict=False)]
    pairs = zip([*names, *[""] * len(cells)], cells, strict=False)
    texts = (f"{name}: {cell}" if name and name != cell else cell for name, cell in pairs if cell)
    return "; ".join(dict.fromkeys(texts))


def _fitted(found: list[_Found], best: list[int], size: int) -> str:
    """Format the best passages that fit in `size`, leaving out any that repeats another."""
    rows = Counter(each.table for each in found)
    chosen: list[int] = []
    for index in best[: 5 * _MAX_PASSAGES]:
        is_new = all(found[index].text not in found[other].text for other in chosen)
        fits = not chosen or len(_written(found, [*chosen, index], rows)) <= size
        count = len({found[each].table or each for each in (*chosen, index)})
        if is_new and fits and count <= _MAX_PASSAGES:
            chosen.append(index)
    return _written(found, chosen, rows)[:size]


def _written(found: list[_Found], chosen: list[int], rows: Counter[tuple[str, ...]]) -> str:
    """Format the passages by page, with the best page first and each page in its own order."""
    shown = Counter(found[index].table for index in chosen)
    pages = []
    for hit in dict.fromkeys(found[index].hit for index in chosen):
        lines, above = [f"{hit.title[:100]} ({hit.url})".removesuffix("()").strip()], ""
        for each in (found[index] for index in sorted(chosen) if found[index].hit == hit):
            heading = each.heading
            if each.table and shown[each.table] < rows[each.table]:
                heading += f" ({shown[each.table]} of the table's {rows[each.table]} rows)"
            if heading and heading != above:
                lines.append(f"{heading.strip()}:")
            lines.append(f"- {each.text.removeprefix('- ')}")
            above = heading
        pages.append("\n".join(lines))
    return "\n\n".join(pages)
