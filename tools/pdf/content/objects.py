"""What is drawn on a page: its pictures, its straight lines, and text that cannot be seen."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from tools.pdf.content.calls import Array, address, of_objects, returned
from tools.pdf.geometry.rules import THIN

_MOST_SHAPES = 3000  # More than this, with little text among them, are a chart or a map.
_MOST_CORNERS = 2000
_MOST_CURVES = 20
_SAMPLE = 25
_SMALLEST_CELL = 12  # Points. Smaller shapes are a chart's markers, or letters drawn as outlines.
_DARK, _WHITE = 150, 250
_SIDES = ([0, 1, 2, 1], [0, 3, 2, 3], [0, 1, 0, 3], [2, 1, 2, 3])  # As indexes into bounds.
_NOTHING = np.empty((0, 4))
_UNMOVED = np.eye(3)
_TEXT = pdfium.FPDF_PAGEOBJ_TEXT


class Drawing(NamedTuple):
    lines: Array
    """Level and upright ones, and the edges of shapes that are made of them."""
    shading: Array
    shapes: Array
    """All that is curved or slanted."""


class _Group:
    """The objects directly inside the page, or inside one form (a reusable part of a page)."""

    def __init__(self, owner: int, matrix: Array, is_form: bool) -> None:
        prefix = "FPDFFormObj" if is_form else "FPDFPage"
        (count,) = returned(f"{prefix}_CountObjects", [owner])
        handles = returned(f"{prefix}_GetObject", repeat(owner), range(count))
        self._kinds = np.array(returned("FPDFPageObj_GetType", handles))
        self._handles = np.array(handles, np.uint64)
        self.matrix, self.is_form = matrix, is_form

    def of(self, kind: int) -> list[int]:
        return self._handles[self._kinds == kind].tolist()  # type: ignore[no-any-return]

    def with_inner_groups(self) -> Iterator["_Group"]:
        yield self
        for form in self.of(pdfium.FPDF_PAGEOBJ_FORM):
            yield from _Group(form, _matrix(form) @ self.matrix, True).with_inner_groups()


class PageObjects:
    """Bounds are arrays with a row of left, bottom, right and top for each object."""

    def __init__(self, page: Any) -> None:
        self._area = max(page.get_width() * page.get_height(), 1)
        self._page = np.array([page.get_bbox()])
        self._groups = list(_Group(address(page.raw), _UNMOVED, False).with_inner_groups())

    def picture_share(self) -> float:
        """How much of the page its largest picture covers."""
        largest = 0.0
        for group in self._groups:
            if images := group.of(pdfium.FPDF_PAGEOBJ_IMAGE):
                left, bottom, right, top = placed(_bounds(images), group.matrix).T
                largest = max(largest, ((right - left) * (top - bottom)).max())
        return float(largest / self._area)

    def reveal_missing_glyphs(self) -> bool:
        """Make PDFium extract zero-width text, and return whether the page had any.

        Text in a font that is not installed has no width, and PDFium skips it. That would silently
        drop the △ that makes a Japanese figure negative. Drawing it as an outline gives it width.
        """
        missing = [
            handles[index]
            for _, handles, bounds in self._texts
            for index in np.flatnonzero(bounds[:, 2] - bounds[:, 0] < 0.01)
        ]
        returned(
            "FPDFTextObj_SetTextRenderMode", missing, repeat(pdfium.FPDF_TEXTRENDERMODE_STROKE)
        )
        returned("FPDFPageObj_SetStrokeWidth", missing, repeat(1))
        returned("FPDFPageObj_Transform", missing, *map(repeat, (1, 0, 0, 1, 0, 0)))
        return bool(missing)

    def drop_text_off_the_page(self) -> bool:
        """Return whether there was any. Half of a spread has all the text of the other half."""
        outside = [
            handles[index]
            for group, handles, bounds in self._texts
            for index in np.flatnonzero(~_overlap(placed(bounds, group.matrix), self._page))
        ]
        _hide(outside)
        return bool(outside)

    def drop_hidden_text(self) -> None:
        """Keep PDFium from extracting text that is cropped away, or invisible over visible text.

        Other invisible text stays, since it is how a scan carries the result of its OCR.
        """
        visible, invisible = [_NOTHING], []
        for group, handles, bounds in self._texts:
            cropped = np.zeros(len(handles), bool)
            if group.is_form:  # A figure that was cut out of another page brings all of that page.
                cropped = ~_overlap(bounds, np.array([_clip(handle) for handle in handles]))
                _hide(np.extract(cropped, handles).tolist())
            modes = np.array(returned("FPDFTextObj_GetTextRenderMode", handles))
            red, green, blue, opacity = _fill_colours(handles).T
            has_no_ink = (opacity == 0) | ((red > _WHITE) & (green > _WHITE) & (blue > _WHITE))
            is_unseen = (modes == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE) | (
                has_no_ink & (modes == pdfium.FPDF_TEXTRENDERMODE_FILL)
            )
            bounds = placed(bounds, group.matrix)
            visible.append(bounds[~is_unseen & ~cropped])
            invisible += [(handles[index], bounds[index]) for index in np.flatnonzero(is_unseen)]
        if not invisible or not len(seen := np.concatenate(visible)):
            return
        sizes = (seen[:, 2:] - seen[:, :2]).min(axis=1)
        for handle, box in invisible:
            # A watermark's bounds cover much of a page, so only text of a like size counts.
            size = (box[2:] - box[:2]).min()
            if (_overlap(box[None], seen, margin=size / 3) & (sizes < 3 * size)).any():
                _hide([handle])

    def drawing(self) -> Drawing:
        parts = [Drawing(_NOTHING, _NOTHING, _NOTHING), *map(_drawing, self._groups)]
        return Drawing(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def _texts(self) -> list[tuple[_Group, list[int], Array]]:
        found = ((group, group.of(_TEXT)) for group in self._groups)
        return [(group, handles, _bounds(handles)) for group, handles in found if handles]


def placed(bounds: Array, matrix: Array) -> Array:
    """The bounds after a transformation, given as a PDF's 3 by 3 matrix."""
    if matrix is _UNMOVED or not len(bounds):
        return bounds
    corners = bounds.T.astype(float, order="C").reshape(2, 2, -1)
    first, second = matrix[:2, :2].T @ corners + matrix[2, :2, None]
    return np.concatenate([np.minimum(first, second), np.maximum(first, second)]).T


def _drawing(group: _Group) -> Drawing:
    handles = group.of(pdfium.FPDF_PAGEOBJ_PATH)
    if not handles:
        return Drawing(_NOTHING, _NOTHING, _NOTHING)
    if len(handles) > _MOST_SHAPES + 5 * len(group.of(_TEXT)):
        some = placed(_bounds(handles[:: len(handles) // 100]), group.matrix)
        whole = np.hstack([some[:, :2].min(axis=0), some[:, 2:].max(axis=0)])
        return Drawing(_NOTHING, _NOTHING, whole[None])
    bounds, colours = placed(_bounds(handles), group.matrix), _fill_colours(handles)[:, :3]
    width, height = (bounds[:, 2:] - bounds[:, :2]).T
    is_thin, length = np.minimum(width, height) <= THIN, np.maximum(width, height)
    lightness, shade = colours.min(axis=1), colours @ (1, 256, 65536)
    # A narrow cell of a shaded row is no line.
    shades = shade[(lightness > _DARK) & (lightness <= _WHITE) & ~is_thin]
    is_cell = np.isin(shade, shades) & (width > THIN / 3) if len(shades) else np.False_
    lines = [bounds[is_thin & (length > THIN / 2) & ~is_cell]]

    large = np.flatnonzero(~is_thin & (length > _SMALLEST_CELL))[:_MOST_SHAPES]
    if not len(large):
        return Drawing(lines[0], _NOTHING, _NOTHING)
    handles, bounds = [handles[index] for index in large], bounds[large]
    is_stroked = of_objects("FPDFPath_GetDrawMode", handles, 2, "i4")[:, 1] != 0
    corners = np.array(returned("FPDFPath_CountSegments", handles))
    is_box = ~is_stroked & (corners >= 4) & (corners <= 5)
    is_outline = is_stroked & (corners == 5)
    is_outline[is_outline] = _are_rectangles(np.extract(is_outline, handles).tolist())
    lines += [bounds[is_outline][:, side] for side in _SIDES]
    curved: list[int] = []
    for index in np.flatnonzero(~is_box & ~is_outline).tolist():
        # After many curves, a long path is one more of them.
        is_figure = len(curved) > _MOST_CURVES and corners[index] > 5
        edges = None if is_figure else _edges(handles[index], corners[index], group.matrix)
        if edges is None:
            curved.append(index)
        else:
            lines.append(edges)
    return Drawing(
        np.concatenate(lines), bounds[is_box & (lightness[large] <= _WHITE)], bounds[curved]
    )


def _hide(handles: list[int]) -> None:
    returned("FPDFPageObj_SetIsActive", handles, repeat(0))


def _bounds(handles: list[int]) -> Array:
    return of_objects("FPDFPageObj_GetBounds", handles, 4, "f4")


def _fill_colours(handles: list[int]) -> Array:
    """Red, green, blue and opacity."""
    return of_objects("FPDFPageObj_GetFillColor", handles, 4, "u4")


def _matrix(handle: int) -> Array:
    a, b, c, d, e, f = of_objects("FPDFPageObj_GetMatrix", [handle], 6, "f4")[0].tolist()
    return np.array([[a, b, 0], [c, d, 0], [e, f, 1]])


def _points(segments: list[int]) -> Array:
    return of_objects("FPDFPathSegment_GetPoint", segments, 2, "f4")


def _overlap(a: Array, b: Array, margin: float = 0) -> Array:
    width, height = (np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])).T
    return np.asarray((width >= margin) & (height >= margin))


def _clip(handle: int) -> list[float]:
    """The bounds outside which the object is not drawn."""
    left, bottom, right, top = -np.inf, -np.inf, np.inf, np.inf
    (clip,) = returned("FPDFPageObj_GetClipPath", [handle])
    for path in range(returned("FPDFClipPath_CountPaths", [clip])[0]):
        (count,) = returned("FPDFClipPath_CountPathSegments", [clip], [path])
        segments = returned("FPDFClipPath_GetPathSegment", repeat(clip), repeat(path), range(count))
        if segments:
            xs, ys = _points(segments).T.tolist()
            left, right = max(left, min(xs)), min(right, max(xs))
            bottom, top = max(bottom, min(ys)), min(top, max(ys))
    return [left, bottom, right, top]


def _are_rectangles(handles: list[int]) -> Array:
    """Whether each path of five points is closed, with its first sides level or upright."""
    a, b, c, last = (
        _points(returned("FPDFPath_GetPathSegment", handles, repeat(at))) for at in (0, 1, 2, 4)
    )
    return np.asarray((a == last).all(axis=1) & (a == b).any(axis=1) & (b == c).any(axis=1))


def _edges(handle: int, count: int, matrix: Array) -> Array | None:
    """The bounds of a path's level and upright edges. None if it is mostly curved or slanted."""
    if count > _MOST_CORNERS:
        return None
    # Most long paths are a chart's curves, which their first few segments show.
    if count > _SAMPLE and _edges(handle, _SAMPLE, matrix) is None:
        return None
    segments = returned("FPDFPath_GetPathSegment", repeat(handle), range(count))
    kinds = returned("FPDFPathSegment_GetType", segments)
    if kinds.count(pdfium.FPDF_SEGMENT_BEZIERTO) > 3 * kinds.count(pdfium.FPDF_SEGMENT_LINETO):
        return None
    points = _points(segments).tolist()
    lines = [
        a + b
        for (a, b), kind in zip(pairwise(points), kinds[1:], strict=True)
        if kind == pdfium.FPDF_SEGMENT_LINETO
    ]
    straight = [
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in lines
        if min(abs(x1 - x0), abs(y1 - y0)) < 0.05 * max(abs(x1 - x0), abs(y1 - y0))
    ]
    if 2 * len(straight) <= len(lines):
        return None
    return placed(np.array(straight), _matrix(handle) @ matrix)
