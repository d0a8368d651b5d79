"""A chart as text: its type, its titles, and the data that is stored with it."""

import re
from collections.abc import Iterator

from tools.base.markdown import markdown_table
from tools.files.office.elements import Element, attribute, integer, is_on, tag_of, text_in
from tools.files.office.number_formats import interpret
from tools.files.office.package import Package
from tools.files.tables.cells import text_of

Points = dict[int, str]


def office_chart(package: Package, part: str) -> str:
    root = package.xml(part)
    from_1904 = is_on(attribute(root.find("{*}date1904"), "val"))
    all_series = list(root.iter("{*}ser", "{*}series"))
    kinds = [series.get("layoutId") or tag_of(series.getparent()) for series in all_series]
    kinds = [re.sub("(3D)?Chart$", "", kind) for kind in kinds]
    axes = [_title(axis) for axis in root.iterfind("{*}chart/{*}plotArea/*")]
    blocks = [_heading(kinds, _title(root.find("{*}chart")), axes)]
    # Series with the same categories share a table.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, Points]]] = {}
    for number, series in enumerate(all_series, 1):
        name = _name(series.find("{*}tx")) or f"Series {number}"
        categories, *figures = _data(root, series)
        labels = _points(categories, from_1904, _axis_format(root))
        values, sizes = (_points(figure, from_1904) for figure in figures)
        if not values:  # Some programs store only cell references, without the values.
            cells = [formula.text for formula in series.iter("{*}f") if formula.text]
            blocks.append(f"{name} is drawn from {', '.join(cells) or 'data that are not stored'}.")
            continue
        columns = tables.setdefault(tuple(labels.items()), [])
        columns += [(name, values), *([(f"{name} (size)", sizes)] if sizes else [])]
    corner = "x" if {"scatter", "bubble"} & set(kinds) else "Category"
    for pairs, columns in tables.items():
        labels = dict(pairs)
        indexes = sorted(set(labels).union(*(points for _, points in columns)))
        rows = [[labels.get(i, str(i + 1)), *(p.get(i, "") for _, p in columns)] for i in indexes]
        blocks.append(markdown_table([[corner, *(name for name, _ in columns)], *rows]))
    return "\n".join(blocks[:2]) + "".join(f"\n\n{block}" for block in blocks[2:])


def _heading(kinds: list[str], title: str, axes: list[str]) -> str:
    heading = f"Chart ({', '.join(dict.fromkeys(kinds)) or 'empty'})"
    heading += f": {title}" if title else ""
    return f"{heading}\nAxes: {'; '.join(filter(None, axes))}" if any(axes) else heading


def _title(owner: Element | None) -> str:
    return _name(None if owner is None else owner.find("{*}title"))


def _name(element: Element | None) -> str:
    """The text of a title or series name, which is either typed in or taken from a cell."""
    if element is None:
        return ""
    return text_in(element) or " ".join(value.text or "" for value in element.iter("{*}v"))


def _data(root: Element, series: Element) -> Iterator[Element | None]:
    """The elements with a series' labels, its values, and its bubbles' sizes."""
    holder = series
    if wanted := attribute(series.find("{*}dataId"), "val"):  # The chart types of Office 2016.
        holder = next((data for data in root.iter("{*}data") if data.get("id") == wanted), series)
    for tags in (("cat", "xVal", "strDim"), ("val", "yVal", "numDim"), ("bubbleSize",)):
        yield next((child for child in holder if tag_of(child) in tags), None)


def _axis_format(root: Element) -> str:
    """The category axis's number format. In some files, only this shows that labels are dates."""
    formats = (root.find(f".//{{*}}{axis}/{{*}}numFmt") for axis in ("dateAx", "catAx"))
    return next(filter(None, (attribute(holder, "formatCode") for holder in formats)), "")


def _points(data: Element | None, from_1904: bool, axis_format: str = "") -> Points:
    """The text of each data point, by index. Multi-level labels are joined, outermost first."""
    if data is None:
        return {}
    layout = data.findtext(".//{*}formatCode") or attribute(data.find("{*}lvl"), "formatCode")
    if layout in ("", "General") and data.find("{*}numRef") is not None:
        layout = axis_format
    points: Points = {}
    for level in data.findall(".//{*}lvl") or [data]:
        own = {
            integer(point.get("idx")): _value(point, layout, from_1904)
            for point in level.iter("{*}pt")
        }
        outer = ""
        for index in sorted(points):
            outer = own.get(index, outer)
            points[index] = f"{outer} {points[index]}".strip()
        points = own | points
    return points


def _value(point: Element, layout: str, from_1904: bool) -> str:
    text = str(point.findtext("{*}v") or point.text or "")
    return _formatted(text, point.get("formatCode") or layout, from_1904)


def _formatted(text: str, layout: str, from_1904: bool = False) -> str:
    if not layout or not re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", text):
        return text
    value, shown = interpret(float(text), layout, from_1904)
    return f"{text_of(value)} ({shown})" if shown else text_of(value)


def open_document_chart(package: Package, folder: str) -> str:
    """The chart in `folder` as text, or "" if the embedded object there is not a chart."""
    part = f"{folder.removeprefix('./').rstrip('/')}/content.xml"
    chart = package.xml(part).find("{*}body/{*}chart/{*}chart") if part in package else None
    if chart is None:
        return ""
    kind = attribute(chart, "class").removeprefix("chart:").replace("circle", "pie")
    axes = [_paragraphs(title) for title in chart.iterfind(".//{*}axis/{*}title")]
    rows = [list(map(_paragraphs, row)) for row in chart.iter("{*}table-row")]
    rows = [[cell.replace("NaN", "") for cell in row] for row in rows]
    has_dates = chart.getroottree().find(".//{*}date-style") is not None
    if has_dates and chart.find(".//{*}date-scale") is not None:
        for row in filter(None, rows[1:]):
            row[0] = _formatted(row[0], "yyyy-mm-dd")
    for series in chart.iter("{*}series") if rows else ():
        domains = reversed(series.findall("{*}domain"))  # A bubble's y comes before its x.
        for axis, domain in zip("xy", domains, strict=False):
            found = re.match(
                r"local-table\.\$([A-Z])\$2:\.\$\1", attribute(domain, "cell-range-address")
            )
            if found and (column := ord(found[1]) - ord("A")) < len(rows[0]):
                rows[0][column] = axis
    heading = _heading([kind], _paragraphs(chart.find("{*}title")), axes)
    return f"{heading}\n{markdown_table(rows)}"


def _paragraphs(element: Element | None) -> str:
    lines = () if element is None else element.findall("{*}p")
    return " ".join("".join(line.itertext()) for line in lines)
