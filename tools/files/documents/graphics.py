"""What Word and PowerPoint files share: charts, SmartArt and alternative content."""

from collections.abc import Iterator

from tools.base.errors import reported_in
from tools.files.office.charts import office_chart
from tools.files.office.elements import Element, attribute, integer, link_id, text_in
from tools.files.office.package import Link, Package


def graphic_text(package: Package, links: dict[str, Link], graphic: Element) -> str:
    """The text of a chart or of SmartArt, or "" for any other `a:graphicData`."""
    chart, diagram = graphic.find("{*}chart"), graphic.find("{*}relIds")
    missing = Link("", "for it")
    failures: list[str] = []
    with reported_in(failures, "A chart" if diagram is None else "A SmartArt diagram"):
        if chart is not None:
            return office_chart(package, links.get(link_id(chart), missing).part)
        if diagram is not None:
            data = package.xml(links.get(attribute(diagram, "dm"), missing).part)
            return "\n".join(["SmartArt:", *_outline(data)])
    return "".join(failures)


def _outline(data: Element) -> Iterator[str]:
    """SmartArt's boxes as a nested list, because the levels matter in an organisation chart."""
    texts = {point.get("modelId"): text_in(point) for point in data.iterfind("{*}ptLst/{*}pt")}
    children: dict[str, list[str]] = {}
    links = [link for link in data.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
    for link in sorted(links, key=lambda link: integer(link.get("srcOrd"))):
        children.setdefault(link.get("srcId"), []).append(link.get("destId"))
    nested = {link.get("destId") for link in links}
    waiting = [(name, 0) for name in reversed(texts) if name not in nested]
    while waiting:
        name, depth = waiting.pop()
        if text := texts.pop(name, ""):
            yield f"{'  ' * depth}- {text}"
            depth += 1
        waiting += [(child, depth) for child in reversed(children.pop(name, []))]


def choose_alternatives(root: Element) -> None:
    """Where content is stored in two forms, keep the newer, unless only the older has text."""
    for holder in reversed(list(root.iter("{*}AlternateContent"))):
        telling = ("{*}t", "{*}chart", "{*}blip", "{*}imagedata")
        forms = [form for form in holder if next(form.iter(*telling), None) is not None]
        for child in list(forms[0]) if forms else ():
            holder.addprevious(child)
        holder.getparent().remove(holder)
