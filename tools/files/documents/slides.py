"""PowerPoint's pptx. anydoc reads a copy with numbered slides and shapes in reading order."""

from collections.abc import Iterator

from lxml import etree

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.documents.deck import Slide, deck
from tools.files.documents.graphics import choose_alternatives, graphic_text
from tools.files.documents.marks import LOWERED, RAISED, SLIDE, Additions, shifted
from tools.files.documents.render import convert
from tools.files.documents.symbols import in_font
from tools.files.office.elements import Element, attribute, integer, tag_of, text_in
from tools.files.office.package import Package, linked_part, open_package

_SHAPES = ("{*}sp", "{*}pic", "{*}grpSp", "{*}graphicFrame", "{*}cxnSp")
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_TEXT_BOX = (
    '<p:sp xmlns:p="{namespace}" xmlns:a="{drawing}">'
    '<p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr/>'
    "<p:txBody><a:p><a:pPr><a:buNone/></a:pPr><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
)


def read(source: Source) -> Document:
    additions, slides = Additions(), {}
    with open_package(source.path) as package:
        main = package.main_part()
        root, links = package.xml(main), package.links(main)
        entries = root.findall("{*}sldIdLst/{*}sldId")
        chosen = set(source.chosen_pages(len(entries)))
        for number, entry in enumerate(entries, 1):
            if number in chosen:
                slide = slides[number] = Slide()
                with reported_in(slide.after, "This slide"):
                    _edit(package, linked_part(links, entry), number, slide, additions)
                    continue
            entry.getparent().remove(entry)
        package.replace(main, root)
        is_empty = root.find("{*}sldIdLst/{*}sldId") is None
        parsed = None if is_empty else convert(package.edited(), "pptx", source)
    return deck(parsed, source, additions, slides, len(entries))


def _edit(package: Package, part: str, number: int, slide: Slide, additions: Additions) -> None:
    with reported_in(slide.after, "The list of the slide's pictures, charts and notes"):
        package.check_links(part)
    root, links = package.xml(part), package.links(part)
    choose_alternatives(root)
    _mark_runs(root)
    slide.hidden = root.get("show") in ("0", "false")
    tree = next(root.iter("{*}spTree"), root)
    for placeholder in list(tree.iter("{*}ph")):
        shape, kind = placeholder.getparent().getparent().getparent(), placeholder.get("type")
        if kind in ("title", "ctrTitle") and not slide.title and shape.find(".//{*}oMath") is None:
            slide.title = text_in(shape)
            shape.getparent().remove(shape)
        elif kind in ("hdr", "ftr", "dt") and text_in(shape):
            slide.after.append(f"{'Header' if kind == 'hdr' else 'Footer'}: {text_in(shape)}")
            shape.getparent().remove(shape)
    inherited: dict[str, tuple[int, int]] = {}
    with reported_in(slide.after, "The slide's layout"):
        inherited = dict(_placeholder_positions(package, part))
    # Sort the shapes into reading order. The file stores them in drawing order.
    for group in [tree, *tree.iter("{*}grpSp")]:
        group.extend(sorted(group.iterchildren(*_SHAPES), key=lambda s: _position(s, inherited)))
    for frame in list(tree.iter("{*}graphicFrame")):
        graphic = frame.find(".//{*}graphicData")
        if graphic is not None and (text := graphic_text(package, links, graphic)):
            frame.getparent().replace(frame, _text_box(root, additions.mark(text)))
    tree.insert(0, _text_box(root, f"{SLIDE}{number}"))
    with reported_in(slide.after, "The notes and comments"):
        for target in package.linked(part, "comments"):
            for comment in package.xml(target).iter("{*}cm"):
                slide.after.append(f"Comment: {text_in(comment) or comment.findtext('{*}text')}")
        for target in package.linked(part, "notesSlide"):
            package.replace(target, _mark_runs(package.xml(target)))
    package.replace(part, root)


def _mark_runs(root: Element) -> Element:
    for properties in root.iterfind(".//{*}r/{*}rPr"):
        for text in properties.getparent().iterfind("{*}t"):
            shown = in_font(text.text or "", attribute(properties.find("{*}latin"), "typeface"))
            if any(character >= "\uf020" for character in shown):
                font = attribute(properties.find("{*}sym"), "typeface")
                shown = "".join(in_font(c, font) if c >= "\uf020" else c for c in shown)
            baseline = properties.get("baseline", "0").strip("0%")
            shift = LOWERED if baseline.startswith("-") else RAISED
            text.text = shifted(shown, shift) if baseline else shown
    return root


def _text_box(slide: Element, text: str) -> Element:
    drawing = next((name for name in slide.nsmap.values() if name.endswith("drawingml/main")), None)
    namespace = etree.QName(slide).namespace
    return etree.fromstring(
        _TEXT_BOX.format(namespace=namespace, drawing=drawing or _DRAWING, text=text)
    )


def _placeholder_positions(package: Package, part: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield placeholder positions from the master (by type) and the slide's layout (by index)."""
    for layout in package.linked(part, "slideLayout"):
        masters = package.linked(layout, "slideMaster")
        for owner, key in [*((master, "type") for master in masters), (layout, "idx")]:
            for shape in package.xml(owner).iter("{*}sp"):
                placeholder = shape.find("*/{*}nvPr/{*}ph")
                if placeholder is not None and shape.find("*/{*}xfrm") is not None:
                    yield placeholder.get(key, ""), _position(shape, {})


def _position(shape: Element, inherited: dict[str, tuple[int, int]]) -> tuple[int, int]:
    """The shape's top and left coordinates."""
    path = "{*}xfrm/{*}off" if tag_of(shape) == "graphicFrame" else "*/{*}xfrm/{*}off"
    if (offset := shape.find(path)) is not None:
        return integer(offset.get("y")), integer(offset.get("x"))
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    by_type = inherited.get(attribute(placeholder, "type", "body"), (0, 0))
    return inherited.get(attribute(placeholder, "idx", "none"), by_type)
