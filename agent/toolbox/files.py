"""The tool that reads files."""

from typing import Any, ClassVar

from smolagents import Tool

from agent.toolbox.file_reader import FileReader
from tools.text.excerpts import part_of, search_in


def optional(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description, "nullable": True}


PART = optional("integer", "Only this part, from 1, of a text too long to print.")
SEARCH = optional("string", "Only the passages that hold this phrase, or else the closest ones.")


class ReadFile(Tool):  # type: ignore[misc]
    name = "read_file"
    description = "Returns the whole text of any file: a document, sheet, picture or recording."
    inputs: ClassVar = {
        "path": {"type": "string", "description": "A file in the working folder, also your own."},
        "part": PART,
        "search": SEARCH,
        "pages": optional("string", "Only these pages or slides, such as '1,4-6'."),
        "times": optional(
            "string",
            "A video's frames: '5, 1:30' at full size, or a contact sheet for 'all', "
            "'0:10-0:40', 'every 2' (seconds) or 'scenes' (each scene change).",
        ),
        "question": optional("string", "What you want to know from a picture."),
    }
    output_type = "string"

    def __init__(self, files: FileReader, observation_chars: int) -> None:
        super().__init__()
        self._files = files
        self._size = max(observation_chars - 100, 200)  # A part fits in one observation.

    def forward(
        self,
        path: str,
        part: int | None = None,
        search: str | None = None,
        pages: str | None = None,
        times: str | None = None,
        question: str | None = None,
    ) -> str:
        text = self._files.read(path, pages=pages, times=times, question=question or "").text
        if search and str(search).strip():
            return search_in(text, search, self._size)
        return text if part is None else part_of(text, int(part), self._size)
