"""JSON files. A list of records with the same keys is also previewed and loaded as a table."""

import json
from typing import Any

from tools.base.document import PART_CHARS, Document
from tools.base.markdown import markdown_table


def json_document(text: str, call: str) -> Document:
    """Build the `Document` for JSON `text`. `call` is the Python expression that returns `text`."""
    try:
        data = json.loads(text)
    except ValueError:
        return Document(text, "text that is not valid JSON", f"text = {call}")
    load = f"import json\ndata = json.loads({call})"
    members = data if isinstance(data, dict) else {}
    places = {"data": data} | {f"data[{key!r}]": value for key, value in members.items()}
    tables = [place for place, value in places.items() if _is_table(value)]
    if len(tables) != 1:
        return Document(text, "JSON", load, [text[:PART_CHARS]])
    records = places[tables[0]]
    rows = [[str(record[key]) for key in records[0]] for record in records[:50]]
    beside = {key: value for key, value in members.items() if value is not records}
    parts = [json.dumps(beside, ensure_ascii=False)[:PART_CHARS]] if beside else []
    parts.append(markdown_table([list(records[0]), *rows]))
    load += f"\nimport pandas as pd\ndf = pd.DataFrame({tables[0]})"
    return Document(text, f"JSON with a table of {len(records)} rows", load, parts)


def _is_table(value: Any) -> bool:
    return (
        bool(value)
        and isinstance(value, list)
        and all(
            isinstance(record, dict)
            and record.keys() == value[0].keys()
            and not any(isinstance(cell, dict | list) for cell in record.values())
            for record in value
        )
    )
