"""What lies on top of an Excel sheet's cells: comments, charts, pictures and text boxes."""

import posixpath
import re
import zipfile
from dataclasses import replace

from tools.base.document import Source
from tools.base.failures import reported_in
from tools.files.office.charts import office_chart
from tools.files.office.package import Element, Package, attribute, link_id, tag_of, text_in
from tools.files.sheets.sheet import Sheet
from tools.files.tables.grid import address_of


def add_drawings(sheet: Sheet, package: Package, part: str, source: Source) -> None:
    with reported_in(sheet.failures, "The comments and drawings"):
        # A thread also has a placeholder among the plain comments. Read threads last to replace it.
        for kind in ("comments", "threadedComment"):
            for each in package.linked(part, kind):
                _add_comments(sheet, package, each)
        for each in package.linked(part, "drawing"):
            _add_shapes(sheet, package, each, source)


def _add_comments(sheet: Sheet, package: Package, part: str) -> None:
    if part.endswith(".bin"):
        sheet.failures.append("(This sheet has comments, which are not read from an xlsb file.)")
        return
    threads: dict[str, list[str]] = {}
    for comment in package.xml(part).iter("{*}comment", "{*}threadedComment"):
        text = text_in(comment) or comment.findtext("{*}text", "")
        threads.setdefault(comment.get("ref", ""), []).append(text)
    sheet.comments |= {address_of(cell): " Reply: ".join(said) for cell, said in threads.items()}


def _add_shapes(sheet: Sheet, package: Package, part: str, source: Source) -> None:
    links = package.links(part)
    for shape in package.xml(part).iter("{*}chart", "{*}pic", "{*}sp"):
        if next(shape.iterancestors("{*}Fallback"), None) is not None:
            continue
        with reported_in(sheet.failures, "A chart or picture"):
            if tag_of(shape) == "chart":
                if (link := links.get(link_id(shape))) is None:
                    raise zipfile.BadZipFile("its part is missing")
                sheet.drawings.append(office_chart(package, link.part))
            elif link := links.get(attribute(shape.find(".//{*}blip"), "embed")):
                sheet.drawings.append(saved_picture(package, link.part, source))
            elif text := text_in(shape):
                sheet.drawings.append(f"Text box: {text}")


def saved_picture(package: Package, part: str, source: Source) -> str:
    """Save a picture and return a note about it. OCR is not run, because most are logos."""
    name = re.sub(r"[^\w.]", "_", posixpath.basename(part))
    saved = replace(source, path=source.extras / f"picture-{name}")
    source.extras.mkdir(parents=True, exist_ok=True)
    saved.path.write_bytes(package.read(part))
    return f"Picture: {saved.name}\n(Call read_file on this picture to read it.)"


def rich_text(element: Element) -> str:
    """A cell's text, without Japanese phonetic guides. Raised digits get a `^` before them."""
    pieces = []
    for child in element:
        tag = tag_of(child)
        if tag == "t":
            pieces.append(child.text or "")
        elif tag == "r":
            text = child.findtext("{*}t", "")
            is_raised = attribute(child.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
            pieces.append(raised(text) if is_raised else text)
    return unescaped("".join(pieces))


def raised(text: str) -> str:
    """Put `^` before raised text if it starts with a number. The "nd" of "2nd" needs no mark."""
    return f"^{text}" if re.match(r"[-\u2212]?\d", text) else text


def unescaped(text: str) -> str:
    """Decode Excel's escapes, such as `_x000D_` for a carriage return."""
    if "_x" not in text:
        return text
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)
