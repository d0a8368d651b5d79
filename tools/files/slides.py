"""PowerPoint's pptx: each slide with its number, lists, tables, charts, pictures and notes."""

from collections.abc import Iterator
from typing import Any

import pptx
from pptx.shapes.group import GroupShape

from tools.base.markdown import markdown_table
from tools.files.document import Document, Source
from tools.media.image import Embedded


def read(source: Source) -> Document:
    with source.path.open("rb") as file:
        slides = list(pptx.Presentation(file).slides)
    embedded, sections = Embedded(source), []
    for number in source.chosen_pages(len(slides)):
        slide = slides[number - 1]
        title = slide.shapes.title
        heading = f"## Slide {number}" + (
            f": {' '.join(title.text.split())}" if title and title.text else ""
        )
        blocks = list(
            _blocks([shape for shape in slide.shapes if shape != title], embedded, number)
        )
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes and notes.text.strip():
            blocks.append(f"Notes: {notes.text}")
        sections.append("\n\n".join([heading, *filter(None, blocks)]))
    kind = f"presentation of {len(slides)} slides"
    return Document("\n\n".join(sections), kind, pictures=embedded.pictures, visual=embedded.visual)


def _blocks(shapes: Any, embedded: Embedded, number: int) -> Iterator[str]:
    """From top to bottom. The file keeps shapes in the order in which they were drawn."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes, embedded, number)
        elif hasattr(type(shape), "image") and shape.element.blip_rId:
            description = "".join(shape.element.xpath(".//p:cNvPr/@descr"))
            part = shape.part.related_part(shape.element.blip_rId)
            yield embedded.add(part.blob, part.partname.ext, description, label=str(number))
        elif getattr(shape, "has_table", False):
            yield markdown_table([cell.text for cell in row.cells] for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from map(_chart_data, shape.chart.plots)
        elif shape.has_text_frame:
            yield _list(shape.text_frame.paragraphs)


def _list(paragraphs: Any) -> str:
    lines = [(each.level, " ".join(each.text.split())) for each in paragraphs if each.text.strip()]
    if len(lines) == 1:
        return lines[0][1]
    return "\n".join(f"{'  ' * level}- {text}" for level, text in lines)


def _chart_data(plot: Any) -> str:
    rows = [
        [series.name, *(f"{value:.15g}" if value is not None else "" for value in series.values)]
        for series in plot.series
    ]
    return markdown_table([["Chart", *map(str, plot.categories)], *rows])
