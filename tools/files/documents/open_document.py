"""OpenDocument's odt and odp. As for docx, anydoc reads a copy with the missing parts as text."""

import re

from lxml import etree

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.base.markdown import struck
from tools.files.documents.deck import Slide, deck
from tools.files.documents.marks import (
    LOWERED,
    RAISED,
    SLIDE,
    Additions,
    checkbox,
    inline_comment,
    shifted,
)
from tools.files.documents.render import Renderer, convert
from tools.files.documents.symbols import in_font
from tools.files.office.charts import open_document_chart
from tools.files.office.elements import Element, attribute, tag_of, write_out_spaces
from tools.files.office.package import Package, open_package

_TEXT, _DRAW = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("text", "drawing"))
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}


def read(source: Source) -> Document:
    additions = Additions()
    with open_package(source.path) as package:
        root = package.xml("content.xml")
        styles = list(root.iter("{*}style"))
        pages = root.findall("{*}body/{*}presentation/{*}page")
        with reported_in(additions.after, "The styles, headers and footers"):
            shared = package.xml("styles.xml") if "styles.xml" in package else root
            styles += shared.iter("{*}style")
            additions.after += [] if pages else _headers_and_footers(shared)
        _mark_spans(root, styles)
        _write_out_deletions(root)
        _write_out_boxes_and_comments(root)
        _edit_frames(root, package, additions)
        slides = _number_slides(pages, styles, source)
        package.replace("content.xml", root)
        parsed = convert(package.edited(), "odp" if pages else "odt", source)
    if pages:
        return deck(parsed, source, additions, slides, len(pages))
    return Renderer(parsed, source, additions).document("OpenDocument text")


def _text(element: Element) -> str:
    write_out_spaces(element)
    lines = ("".join(line.itertext()) for line in element.iter(f"{_TEXT}p", f"{_TEXT}h"))
    return " ".join(" ".join(lines).split())


def _headers_and_footers(styles: Element) -> list[str]:
    lines = [
        f"Page {tag_of(margin).partition('-')[0]}: {_text(margin)}"
        for margin in styles.iterfind("{*}master-styles/{*}master-page/*")
        if tag_of(margin).startswith(("header", "footer")) and _text(margin)
    ]
    return list(dict.fromkeys(lines))


def _mark_spans(root: Element, styles: list[Element]) -> None:
    """Mark raised and lowered text, and write out the signs of fonts such as Symbol."""
    marks, fonts = {}, {}
    for style in styles:
        name, properties = attribute(style, "name"), style.find("{*}text-properties")
        font = attribute(properties, "font-name")
        fonts[name] = re.sub(r"(?<! )\d$", "", font)  # Symbol1 is Symbol.
        position = attribute(properties, "text-position").partition(" ")[0]
        if position.strip("0%"):
            marks[name] = LOWERED if position.startswith(("sub", "-")) else RAISED
    for span in root.iter(f"{_TEXT}span"):
        name = attribute(span, "style-name")
        shown = in_font(span.text or "", fonts.get(name, ""))
        span.text = shown and shifted(shown, marks.get(name, ""))


def _write_out_deletions(root: Element) -> None:
    """Put what a tracked change deletes back in its place, as struck text."""
    deleted = {
        attribute(region, "id"): " ".join(map(_text, region.iterfind(f"{_TEXT}deletion/{_TEXT}*")))
        for region in root.iter(f"{_TEXT}changed-region")
    }
    for place in list(root.iter(f"{_TEXT}change")):
        _replace(place, struck(deleted.get(attribute(place, "change-id"), "")))


def _write_out_boxes_and_comments(root: Element) -> None:
    boxes = {attribute(box, "id"): box for box in root.iter("{*}checkbox")}
    for element in list(root.iter("{*}annotation", f"{_DRAW}control", "{*}fieldmark")):
        if tag_of(element) == "annotation" and element.find(f"{_TEXT}p") is not None:
            _replace(element, inline_comment(element.findtext("{*}creator"), _text(element)))
        elif (box := boxes.get(attribute(element, "control"))) is not None:
            is_ticked = attribute(box, "current-state", attribute(box, "state")) == "checked"
            _replace(element, f"{checkbox(is_ticked)} {attribute(box, 'label')} ")
        elif attribute(element, "type").endswith("CHECKBOX"):
            is_ticked = any(attribute(parameter, "value") == "true" for parameter in element)
            _replace(element, checkbox(is_ticked))


def _edit_frames(root: Element, package: Package, additions: Additions) -> None:
    for frame in list(root.iter(f"{_DRAW}frame")):
        failures: list[str] = []
        chart = ""
        if folder := attribute(frame.find(f"{_DRAW}object"), "href"):
            with reported_in(failures, "A chart or formula"):
                chart = open_document_chart(package, folder)
        if chart or failures:
            frame[:] = [_text_box(additions.mark(chart or failures[0]))]
        elif frame.find("{*}table") is not None:  # The frame's picture only repeats the table.
            frame[:] = frame.findall("{*}table")
    for number in list(root.iterfind(f".//{{*}}notes//{_TEXT}page-number")):
        _replace(number, "")
    for shape in root.iter(f"{_DRAW}text-box", f"{_DRAW}custom-shape"):
        # A space keeps the box's text apart from the text around it.
        for line in shape.findall(f"{_TEXT}p"):
            line.text = f" {line.text or ''}"


def _number_slides(pages: list[Element], styles: list[Element], source: Source) -> dict[int, Slide]:
    hiding = {
        attribute(style, "name")
        for style in styles
        if attribute(style.find("{*}drawing-page-properties"), "visibility") == "hidden"
    }
    slides = {}
    for number in source.chosen_pages(len(pages)) if pages else ():
        page = pages[number - 1]
        slides[number] = Slide(hidden=attribute(page, "style-name") in hiding)
        if titles := [shape for shape in page if attribute(shape, "class") == "title"]:
            slides[number].title = _text(titles[0])
            page.remove(titles[0])
        page[:] = sorted(page, key=lambda shape: (_length(shape, "y"), _length(shape, "x")))
    for number, page in enumerate(pages, 1):
        page.insert(0, _frame(f"{SLIDE}{number}"))
    return slides


def _length(shape: Element, axis: str) -> float:
    """The shape's position on `axis`, in cm. Infinite if it has none, so that notes sort last."""
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(cm|mm|in|pt)", attribute(shape, axis))
    return float(found[1]) * _CENTIMETRES[found[2]] if found else float("inf")


def _text_box(text: str) -> Element:
    box = etree.Element(f"{_DRAW}text-box")
    etree.SubElement(box, f"{_TEXT}p").text = text
    return box


def _frame(text: str) -> Element:
    frame = etree.Element(f"{_DRAW}frame")
    frame.append(_text_box(text))
    return frame


def _replace(element: Element, text: str) -> None:
    parent = element.getparent()
    if tag_of(parent) == "page":
        new = _frame(text)
    else:
        new = etree.Element(_TEXT + ("p" if tag_of(parent) == "text" else "span"))
        new.text, new.tail = text, element.tail
    parent.replace(element, new)
