"""Tables for a terminal, in plain text that also reads well in a log."""

from collections.abc import Sequence

from rich.cells import cell_len

from cli.terminal import printable


def show_table(*rows: Sequence[object], left: int = 1) -> None:
    """Print an empty line and a table. The first `left` columns align left, and the rest right."""
    cells = [[" ".join(printable(str(cell)).split()) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    print()
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [row[i] + gap if i < left else gap + row[i] for i, gap in enumerate(gaps)]
        print("  ".join(padded).rstrip())
