"""What lies on top of an Excel sheet's cells: comments, charts, pictures and text boxes."""

from openpyxl.utils import coordinate_to_tuple

from tools.base.document import Source
from tools.base.errors import reported_in
from tools.files.office.charts import office_chart
from tools.files.office.elements import attribute, tag_of, text_in
from tools.files.office.package import Package, linked_part
from tools.files.sheets.sheet import Sheet
from tools.files.sheets.workbook import saved_picture


def add_drawings(sheet: Sheet, package: Package, part: str, source: Source) -> None:
    with reported_in(sheet.failures, "The comments and drawings"):
        # A thread also has a placeholder among the plain comments. Read threads last to replace it.
        for kind in ("comments", "threadedComment"):
            for target in package.linked(part, kind):
                _add_comments(sheet, package, target)
        for target in package.linked(part, "drawing"):
            _add_shapes(sheet, package, target, source)


def _add_comments(sheet: Sheet, package: Package, part: str) -> None:
    if part.endswith(".bin"):
        sheet.failures.append("(This sheet has comments, which are not read from an xlsb file.)")
        return
    threads: dict[str, list[str]] = {}
    for comment in package.xml(part).iter("{*}comment", "{*}threadedComment"):
        text = text_in(comment) or comment.findtext("{*}text", "")
        threads.setdefault(comment.get("ref", "A1").partition(":")[0], []).append(text)
    sheet.comments |= {
        coordinate_to_tuple(cell): " Reply: ".join(said) for cell, said in threads.items()
    }


def _add_shapes(sheet: Sheet, package: Package, part: str, source: Source) -> None:
    links = package.links(part)
    for shape in package.xml(part).iter("{*}chart", "{*}pic", "{*}sp"):
        if next(shape.iterancestors("{*}Fallback"), None) is not None:
            continue
        with reported_in(sheet.failures, "A chart or picture"):
            if tag_of(shape) == "chart":
                sheet.drawings.append(office_chart(package, linked_part(links, shape)))
            elif link := links.get(attribute(shape.find(".//{*}blip"), "embed")):
                sheet.drawings.append(saved_picture(package, link.part, source))
            elif text := text_in(shape):
                sheet.drawings.append(f"Text box: {text}")
