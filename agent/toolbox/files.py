"""The tool that reads files."""

from functools import partial
from typing import Any

from smolagents import Tool

from agent.toolbox.file_reader import FileReader
from agent.toolbox.finance import financial_report_hint
from agent.toolbox.paging import PART, QUESTION, SEARCH, SECTION, optional
from tools.base.errors import InputError
from tools.text.excerpts import LongText
from tools.text.outline import section_of
from tools.text.reading import TextReader

_INPUTS = {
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
    "section": SECTION,
}


class ReadFile(Tool):  # type: ignore[misc]
    """Without `reader`, `question` is only for a model that describes pictures."""

    name = "read_file"
    description = "Returns the whole text of any file: a document, sheet, picture or recording."
    output_type = "string"
    skip_forward_signature_validation = True

    def __init__(
        self, files: FileReader, observation_chars: int, reader: TextReader | None, brief: bool
    ) -> None:
        self.inputs: dict[str, Any] = _INPUTS | ({"question": QUESTION} if reader else {})
        if brief:  # A small model's prompt lists the inputs, and is kept short.
            del self.inputs["section"]
        super().__init__()
        self._files = files
        self._reader = reader
        self._size = max(observation_chars - 100, 200)  # A part fits in one observation.

    def forward(
        self,
        path: str,
        part: int | None = None,
        search: str | None = None,
        pages: str | None = None,
        times: str | None = None,
        question: str | None = None,
        section: str | None = None,
    ) -> str:
        question = str(question or "").strip()
        document = self._files.read(path, pages=pages, times=times, question=question)
        text = section_of(document.text, str(section)) if section else document.text
        search = search if search and str(search).strip() else None
        # What a picture shows is not in its text, so a reader of that text would miss it.
        is_a_picture = document.visual and len(text) <= self._size
        hint = financial_report_hint(path, document.text)
        in_parts = partial(LongText, text, max(self._size - len(hint), 200), outline=True)
        if question and self._reader and not is_a_picture:
            if search:
                raise InputError("question= reads the text itself, so leave out search=.")
            return hint + self._reader.answer(question, in_parts(), path, int(part or 0))
        if search:
            return hint + in_parts().search(search)
        return hint + (text if part is None else in_parts().part(int(part)))
