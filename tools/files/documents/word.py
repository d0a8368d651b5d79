"""Word's docx. anydoc reads a copy in which all that it would miss has been written out as text."""

import re
from dataclasses import replace

from lxml import etree

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.base.markdown import struck
from tools.files.documents.graphics import choose_alternatives, graphic_text
from tools.files.documents.marks import (
    LOWERED,
    RAISED,
    UNKNOWN_SIGN,
    Additions,
    checkbox,
    inline_comment,
    shifted,
    without_marks,
)
from tools.files.documents.render import Renderer, convert
from tools.files.documents.symbols import in_font
from tools.files.office.elements import Element, attribute, integer, is_on, is_set, tag_of, text_in
from tools.files.office.package import Package, open_package

_SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def read(source: Source) -> Document:
    with open_package(source.path) as package:
        main = package.main_part()
        editor = _Editor(package, main)
        body = editor.edit(main)
        after = editor.additions.after
        for part in package.linked(main, "footnotes", "endnotes", "numbering"):
            with reported_in(after, f"The part {part}"):
                editor.edit(part)
        for kind in ("header", "footer"):
            for part in package.linked(main, kind):
                with reported_in(after, f"A page {kind}"):
                    root = editor.edit(part, is_read_by_anydoc=False)
                    line = f"Page {kind}: {text_in(root)}"
                    after += [line] if text_in(root) and line not in after else []
        if package.linked(main, "aFChunk"):
            after.append("(It includes another document, in another format, which is not read.)")
        parsed = convert(package.edited(), "docx", source)
    document = Renderer(parsed, source, editor.additions).document("Word document")
    return replace(document, text=document.text + _missed(body, document.text))


class _Editor:
    def __init__(self, package: Package, main: str) -> None:
        self._package = package
        self.additions = Additions()
        self._comments: dict[str, str] = {}
        self._shifting_styles: dict[str, str] = {}
        with reported_in(self.additions.after, "The list of its pictures, notes and headers"):
            package.check_links(main)
        with reported_in(self.additions.after, "The comments"):
            for part in package.linked(main, "comments"):
                for comment in package.xml(part).iter("{*}comment"):
                    text = inline_comment(attribute(comment, "author"), text_in(comment))
                    self._comments[attribute(comment, "id")] = text
        with reported_in(self.additions.after, "The styles"):
            for part in package.linked(main, "styles"):
                for style in package.xml(part).iter("{*}style"):
                    self._shifting_styles[attribute(style, "styleId")] = self._shift(style)

    def edit(self, part: str, is_read_by_anydoc: bool = True) -> Element:
        root, links = self._package.xml(part), self._package.links(part)
        choose_alternatives(root)
        _strike_deletions(root)
        tags = ("{*}checkBox", "{*}ddList", "{*}sym", "{*}noBreakHyphen", "{*}commentReference")
        for element in list(root.iter(*tags)):
            _write_after(element, self._text_for(element))
        for graphic in list(root.iter("{*}graphicData")):
            if text := graphic_text(self._package, links, graphic):
                _write_after(graphic, self.additions.mark(text) if is_read_by_anydoc else text)
                graphic.getparent().remove(graphic)
        for art in list(root.iter("{*}textpath")):  # WordArt and watermarks.
            _write_after(art, f" {art.get('string', '')} ")
        for properties in root.iterfind(".//{*}r/{*}rPr"):
            run = properties.getparent()
            font, shift = attribute(properties.find("{*}rFonts"), "ascii"), self._shift(run)
            lines = () if is_read_by_anydoc else properties.iterchildren("{*}strike", "{*}dstrike")
            is_struck = any(map(is_set, lines))
            for text in run.iterfind("{*}t") if font or shift or is_struck else ():
                shown = in_font(text.text or "", font)
                text.text = shifted(struck(shown) if is_struck else shown, shift)
        self._package.replace(part, root)
        return root

    def _shift(self, owner: Element) -> str:
        """The mark for a run or a style that raises or lowers its text."""
        if (own := owner.find("{*}rPr/{*}vertAlign")) is not None:
            return _SHIFTS.get(attribute(own, "val"), "")
        half_points = attribute(owner.find("{*}rPr/{*}position"), "val")
        is_short = len(owner.findtext("{*}t", "")) <= 3
        if integer(half_points) >= 6 and is_short:
            return RAISED
        return self._shifting_styles.get(attribute(owner.find("{*}rPr/{*}rStyle"), "val"), "")

    def _text_for(self, element: Element) -> str:
        match tag_of(element):
            case "checkBox":
                states = [*element.findall("{*}checked"), *element.findall("{*}default")]
                return checkbox(states and is_on(attribute(states[0], "val", "1")))
            case "ddList":
                chosen = attribute(element.find("{*}result"), "val", "0")
                entries = enumerate(element.iterfind("{*}listEntry"))
                return "".join(attribute(entry, "val") for i, entry in entries if str(i) == chosen)
            case "sym" if re.fullmatch("[0-9A-Fa-f]{4}", code := attribute(element, "char")):
                sign = in_font(chr(int(code, 16)), attribute(element, "font"))
                return sign if sign.isprintable() else UNKNOWN_SIGN
            case "commentReference":
                return self._comments.get(attribute(element, "id"), "")
        return "-" if tag_of(element) == "noBreakHyphen" else ""


def _strike_deletions(root: Element) -> None:
    """Show what a tracked change deletes as struck text, as Word does."""
    namespace = f"{{{etree.QName(root).namespace}}}"
    runs = []
    for deletion in list(root.iter(f"{namespace}del")):
        if tag_of(deletion.getparent()) == "trPr":
            runs += deletion.getparent().getparent().iter(f"{namespace}r")
        for run in deletion.findall(f"{namespace}r[{namespace}delText]"):
            deletion.addprevious(run)
            runs.append(run)
    for run in runs:
        for text in run.iterfind("{*}delText"):
            text.tag = f"{namespace}t"
        if run.find("{*}rPr") is None:
            run.insert(0, etree.Element(f"{namespace}rPr"))
        etree.strip_elements(run.find("{*}rPr"), "{*}strike")
        etree.SubElement(run.find("{*}rPr"), f"{namespace}strike")


def _write_after(element: Element, text: str) -> None:
    """Insert `text` at the run that holds `element`: before the run for a form field."""
    run = next(element.iterancestors("{*}r"), None)
    if run is None:
        return
    written = etree.Element(run.tag[:-1] + "t", {_SPACE: "preserve"})
    written.text = text
    if tag_of(element) in ("sym", "noBreakHyphen") and element.getparent() is run:
        run.replace(element, written)
        return
    own = etree.Element(run.tag)
    own.append(written)
    (run.addprevious if tag_of(element) in ("checkBox", "ddList") else run.addnext)(own)


def _missed(body: Element, text: str) -> str:
    """The paragraphs with words that are not in `text`, so that nothing is lost without notice."""
    known = set(re.findall(r"[^\W\d_]{4,}", text))
    missed: dict[Element, None] = {}
    for piece in body.iter(f"{{{etree.QName(body).namespace}}}t"):
        words = re.findall(r"(?<= )[^\W\d_]{4,}(?= )", piece.text or "")
        is_replaced = next(piece.iterancestors("{*}moveFrom", "{*}del"), None) is not None
        if not known.issuperset(words) and not is_replaced:
            missed[next(piece.iterancestors("{*}p"), piece)] = None
    lines = "\n".join(map(text_in, missed))
    return lines and f"\n\nText whose place in the document is not known:\n{without_marks(lines)}"
