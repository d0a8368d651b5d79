"""Parquet files and SQLite databases. Their columns have types, so they are loaded as they are."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice

from tools.base import limits
from tools.base.document import PART_CHARS, Document, Source
from tools.base.errors import reported_in
from tools.base.markdown import markdown_table
from tools.files.tables.load import frame_names

SQLITE = b"SQLite format 3\0"
# These files are meant to be queried, and a few bytes of Parquet can encode billions of cells.
MAX_CELLS_SHOWN = 1_000_000
_TABLES = """
SELECT name, type, sql FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
"""


def read(source: Source) -> Document:
    with source.path.open("rb") as file:
        is_sqlite = file.read(len(SQLITE)) == SQLITE
    return _sqlite(source) if is_sqlite else _parquet(source)


def _parquet(source: Source) -> Document:
    from pyarrow.parquet import ParquetFile

    with source.path.open("rb") as raw, ParquetFile(raw) as file:
        count, names = file.metadata.num_rows, file.schema_arrow.names
        columns = (batch.columns for batch in file.iter_batches(1000, use_threads=False))
        rows = (
            row for batch in columns for row in zip(*(c.to_pylist() for c in batch), strict=True)
        )
        text = _table(names, rows, count, MAX_CELLS_SHOWN)
    document = Document(text, f"table with {count} rows", parts=[text[:PART_CHARS]])
    if count * len(names) > limits.MAX_CSV_CELLS:
        note = "It is too large to load whole. Read some of its columns with pd.read_parquet."
        return replace(document, note=note, notable=True)
    return replace(document, load=f"import pandas as pd\ndf = pd.read_parquet({source.name!r})")


def _sqlite(source: Source) -> Document:
    """Read a SQLite database. It is opened as immutable, so no journal file is left beside it."""
    sections: list[str] = []
    loadable: list[str] = []
    with closing(sqlite3.connect(f"{source.path.as_uri()}?immutable=1", uri=True)) as database:
        database.text_factory = lambda data: data.decode("utf-8", "replace")
        try:
            entries = database.execute(_TABLES).fetchall()
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes.
            raise sqlite3.DatabaseError("its list of tables is malformed") from error
        for name, kind, definition in entries:
            lines = [f"## {kind.title()} {name!r}", " ".join(str(definition).split())]
            quoted = '"' + name.replace('"', '""') + '"'
            with reported_in(lines, "Its rows"):
                if kind == "table":  # A view's query could run for ever.
                    (count,) = database.execute(f"SELECT count(*) FROM {quoted}").fetchone()
                    lines[0] += f", {count} rows"
                    rows = database.execute(f"SELECT * FROM {quoted}")
                    names = [column[0] for column in rows.description]
                    lines.append(_table(names, rows, count, MAX_CELLS_SHOWN // len(entries)))
                    loadable += [quoted] if 0 < count * len(names) <= limits.MAX_CELLS else []
            sections.append("\n".join(lines))
    frames = dict(zip(frame_names(), loadable, strict=False))
    load = ["import sqlite3", "import pandas as pd", f"db = sqlite3.connect({source.name!r})"]
    load += [f"{df} = pd.read_sql({f'SELECT * FROM {name}'!r}, db)" for df, name in frames.items()]
    note = " ".join(f"{df} is the table {name}." for df, name in frames.items())
    if source.path.with_name(f"{source.path.name}-wal").exists():
        sections.append("(Changes that are still in its -wal file are not shown here.)")
    return Document(
        "\n\n".join(sections) or "(The database has no tables.)",
        f"SQLite database with {len(entries)} tables",
        "\n".join(load),
        [section[:PART_CHARS] for section in sections],
        note=note,
        notable=len(entries) > 1,
    )


def _table(names: Sequence[str], rows: Iterable[Sequence[object]], count: int, cells: int) -> str:
    shown = max(cells // max(len(names), 1), 1)
    text = markdown_table(chain([names], _texts(islice(rows, shown))))
    rest = f"\n(These are the first {shown:,} of {count:,} rows. Use pandas for the rest.)"
    return text + rest if count > shown else text


def _texts(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    size = 0
    for row in rows:
        cells = [
            f"({len(c)} bytes)" if isinstance(c, bytes) else "" if c is None else str(c)
            for c in row
        ]
        size += sum(map(len, cells))
        limits.check("The table", size, limits.MAX_TEXT_BYTES, "bytes of text")
        yield cells
