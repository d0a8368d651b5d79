"""What is written on top of a PDF's page: filled form fields, typed text and comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import pypdfium2.raw as pdfium

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_WITHOUT_TEXT = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)


class Annotation(NamedTuple):
    text: str
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    kind: Literal["field", "comment", "strike"]
    """Text that is typed onto the page counts as a field."""

    @property
    def stroke(self) -> tuple[float, float, float, float]:
        """The line that strikes out the text within the bounds."""
        left, bottom, right, top = self.bounds
        y = bottom + 0.43 * (top - bottom)
        return left, y, right, y


def annotations(page: Any) -> Iterator[Annotation]:
    """Yield the page's annotations. Call the document's `init_forms` before loading any page."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        item, box = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_RECTF()
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(item)
            if (
                kind in _WITHOUT_TEXT
                or pdfium.FPDFAnnot_GetFlags(item) & pdfium.FPDF_ANNOT_FLAG_HIDDEN
            ):
                continue
            is_field = kind == pdfium.FPDF_ANNOT_WIDGET
            text = _field_value(page.formenv, item) if is_field else _entry(item, b"Contents")
            pdfium.FPDFAnnot_GetRect(item, box)
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                yield from _struck_lines(item)
        finally:
            pdfium.FPDFPage_CloseAnnot(item)
        if text:
            is_typed = is_field or kind == pdfium.FPDF_ANNOT_FREETEXT
            bounds = box.left, box.bottom, box.right, box.top
            yield Annotation(text, bounds, "field" if is_typed else "comment")


def _struck_lines(item: Any) -> Iterator[Annotation]:
    quad = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(item)):
        pdfium.FPDFAnnot_GetAttachmentPoints(item, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Annotation("", (min(xs), min(ys), max(xs), max(ys)), "strike")


def _field_value(form: Any, item: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form.raw, item) if form else -1
    if kind in _BOXES or (kind < 0 and _entry(item, b"AS")):
        state = _entry(item, b"AS") or _entry(item, b"V")
        is_ticked = state != "Off" if state else pdfium.FPDFAnnot_IsChecked(form.raw, item)
        return "☒" if is_ticked else "☐"
    if kind < 0:  # The widget is missing from the file's list of form fields.
        return _entry(item, b"V")
    # A list stores a code for its choice, and shows a label.
    options = range(pdfium.FPDFAnnot_GetOptionCount(form.raw, item))
    chosen = [i for i in options if pdfium.FPDFAnnot_IsOptionSelected(form.raw, item, i)]
    labels = [_string(pdfium.FPDFAnnot_GetOptionLabel, form.raw, item, i) for i in chosen]
    return ", ".join(labels) or _string(pdfium.FPDFAnnot_GetFormFieldValue, form.raw, item)


def _entry(item: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, item, key)


def _string(function: Callable[..., int], *arguments: Any) -> str:
    """Get a string from a PDFium function: one call for the length, then one for the text."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
