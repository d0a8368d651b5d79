"""Parse a file with anydoc, and render its blocks as Markdown.

anydoc's own Markdown escapes text and omits pictures.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import anydoc

from tools.base.document import Document, Source
from tools.base.errors import InputError, password_error
from tools.base.markdown import markdown_table
from tools.files.documents.marks import INSERT, Additions, checkbox, without_marks
from tools.files.tables.cells import kind_of
from tools.media.image import Embedded

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def convert(data: bytes, kind: anydoc.Format, source: Source) -> anydoc.Document:
    """Parse `data` with `to_document`. anydoc's other functions can upload the file for OCR."""
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise password_error(source.path) from error
    except anydoc.ResourceLimitError as error:
        raise InputError(f"{source.path.name} is past a limit for documents: {error}") from error


@dataclass
class Renderer:
    parsed: anydoc.Document
    source: Source
    additions: Additions = field(default_factory=Additions)
    quote: str = "> "
    label: str = ""
    """Goes into the names of the pictures' files."""

    def __post_init__(self) -> None:
        self.assets = self.parsed.assets
        self._embedded = Embedded(self.source)
        self._pictures: dict[int, str] = {}
        self._notes = {note.id: number for number, note in enumerate(self.parsed.notes, 1)}

    def document(self, kind: str, body: str | None = None) -> Document:
        """Build the `Document`. If `body` is given, it is used instead of the rendered blocks."""
        blocks = [self.text(self.parsed.blocks) if body is None else body]
        blocks += [f"[^{self._notes[n.id]}]: {self.text(n.blocks)}" for n in self.parsed.notes]
        text = without_marks("\n\n".join(filter(None, [*blocks, *self.additions.after])))
        return Document(text, kind, pictures=self._embedded.pictures, visual=self._embedded.visual)

    def text(self, blocks: Iterable[anydoc.Block], gap: str = "\n\n") -> str:
        return gap.join(filter(None, map(self._block, blocks)))

    def picture(self, index: int, description: str = "") -> str:
        """The Markdown for a picture. A repeated picture, such as a logo, is read only once."""
        if index in self._pictures:
            return self._pictures[index].partition("\n")[0]
        asset = self.assets[index]
        ending = re.search(r"\.(\w{2,5})$", asset.origin_part)
        extension = ending[1] if ending else "bin"
        self._pictures[index] = self._embedded.add(asset.data, extension, description, self.label)
        return self._pictures[index]

    def run(self, inline: anydoc.Inline) -> str:
        """Return the text of a run (text in one style). Called once per run, in reading order."""
        return inline.text or ""

    def _block(self, block: anydoc.Block) -> str:
        if block.kind == "heading":
            text = self._inlines(block.content or [], emphasis=False)
            return text and f"{'#' * (block.level or 1)} {text}"
        if block.kind == "list" and (listing := block.list):
            return "\n".join(self._items(listing))
        if block.kind == "table" and (table := block.table):
            return self._table(table)
        if block.kind == "block_quote":
            text = self.text(block.blocks or [])
            return text and self.quote + text
        if block.kind in ("math", "code_block"):
            fence = "$$" if block.kind == "math" else "```"
            return f"{fence}\n{block.text}\n{fence}"
        return self._inlines(block.content or [])

    def _items(self, listing: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(listing.items, listing.start):
            marker = item.marker_label or _marker(listing.marker, number)
            if text := self.text(item.blocks, "\n"):
                yield f"{marker} {text}".replace("\n", "\n" + " " * (len(marker) + 1))

    def _table(self, table: anydoc.Table) -> str:
        grid = table.grid
        if len(grid) == 1 and len(grid[0]) == 1 and (only := grid[0][0].cell):
            return self.text(only.blocks)
        rows: list[list[str]] = []
        for slots in grid:
            rows.append([])
            for column, slot in enumerate(slots):
                text = self._cell(cell.blocks) if (cell := slot.cell) else ""
                if slot.origin_col == column and slot.origin_row is not None:
                    text = merged_copy(rows[slot.origin_row][column], column)
                rows[-1].append(text)
        return markdown_table(rows)

    def _cell(self, blocks: Sequence[anydoc.Block]) -> str:
        """A cell's text on one line. `<br>` keeps two paragraphs from reading as one number."""
        lines, has_list = [], any(block.kind == "list" for block in blocks)
        for block in blocks:
            if table := block.table:
                rows = ([self._cell(s.cell.blocks) for s in row if s.cell] for row in table.grid)
                lines += [" / ".join(filter(None, row)) for row in rows]
            else:
                lines += self._block(block).splitlines()
        text = "<br>".join(filter(str.strip, lines))
        # Use "•" for list items, because "-" could be read as a minus sign.
        return re.sub(r"(^|<br>) *- (?=\S)", r"\1• ", text) if has_list else text

    def _inlines(self, inlines: Sequence[anydoc.Inline], emphasis: bool = True) -> str:
        pieces = []
        for signs, run in groupby(inlines, lambda inline: self._signs(inline, emphasis)):
            text = "".join(map(self._inline, run))
            if signs and (core := text.strip()) and INSERT not in core:
                text = text.replace(core, f"{signs}{core}{signs[::-1]}")
            pieces.append(text)
        text = "".join(pieces)
        if INSERT in text:
            text = re.sub(rf"{INSERT}(\d+){INSERT}", self._insert, text)
        return text.strip()

    def _insert(self, mark: re.Match[str]) -> str:
        return f"\n\n{self.additions.inserts[int(mark[1])]}\n\n"

    def _signs(self, inline: anydoc.Inline, emphasis: bool) -> str:
        if not (style := inline.style):
            return ""
        signs = {"**": emphasis and style.bold, "*": emphasis and style.italic, "~~": style.strike}
        return "".join(sign for sign, applies in signs.items() if applies)

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                return self.run(inline)
            case "link":
                text = "".join(map(self._inline, inline.content or []))
                address = t.value if (t := inline.target) and t.kind == "external" else text
                return text if address == text else f"[{text}]({address})"
            case "image":
                return self._image(inline)
            case "note_ref":
                return f"[^{self._notes.get(inline.note_id or '', '?')}]"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return f"{checkbox(inline.checked)} "
        return "\n" if inline.kind == "line_break" else ""

    def _image(self, inline: anydoc.Inline) -> str:
        origin, description = inline.source, " ".join((inline.alt or "").split())
        if origin and origin.asset_id is not None:
            return f"\n{self.picture(origin.asset_id, description)}\n"
        address = (origin and origin.url) or ""
        return f"![{description}]({address}) (This picture is not in the file.)"


def merged_copy(text: str, column: int) -> str:
    """The text for a cell merged with the one above. Labels repeat; amounts would count twice."""
    is_amount = column and kind_of(text.strip("*")) == "number"
    return "(merged with the cell above)" if is_amount else text


def _marker(kind: str, number: int) -> str:
    if kind == "bullet":
        return "-"
    text = str(number)
    if kind.endswith("alpha") and 0 < number < 1000:  # After z, Word goes on with aa and bb.
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif kind.endswith("roman") and 0 < number < 4000:
        text = ""
        for value, letters in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return f"{text.upper() if kind.startswith('upper') else text}."
