"""Write Markdown: tables, and text that is struck out."""

from collections.abc import Iterable, Sequence

_MAX_PADDING = 10_000  # How many empty cells may be added, beyond ten for each real cell.


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """A table whose first row is its header.

    Short rows are padded, unless one very long row would make the padded table far too large.
    """
    lines, lengths = [], []
    for row in rows:
        lines.append("".join([f" {table_cell(cell)} |" for cell in row]))
        lengths.append(len(row))
    if not lines:
        return ""
    width = max(lengths)
    padded = len(lines) if width * len(lines) <= 10 * sum(lengths) + _MAX_PADDING else 1
    for index, length in enumerate(lengths):
        padding = "  |" * (width - length) if index < padded else ""
        lines[index] = f"|{lines[index]}{padding}"
    lines.insert(1, "|" + "---|" * width)
    return "\n".join(lines)


def table_cell(text: str) -> str:
    return " ".join(text.replace("|", "\\|").split())


def struck(text: str) -> str:
    return text.replace(text.strip(), f"~~{text.strip()}~~") if text.strip() else text
