"""The tool that reads files."""

from typing import Any

from smolagents import Tool

from agent.toolbox.file_reader import FileReader
from agent.toolbox.finance import HINT, financial_report_hint
from agent.toolbox.paging import PART, QUESTION, SEARCH, SECTION, optional
from tools.base.errors import InputError
from tools.text.excerpts import chars_up_to, text_of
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
        question, section = str(question or "").strip(), str(section or "")
        search = search if search and str(search).strip() else None
        chars = chars_up_to(0 if search else int(part or 0), self._size)
        document = self._files.read(
            path, pages=pages, times=times, question=question, chars=chars, section=section
        )
        hint = financial_report_hint(str(path), document.text)
        # A long PDF's parts must keep their size when later pages show it to be a report.
        room = self._size - len(HINT.format(path=path) if document.contents else hint)
        text = text_of(document, section, max(room, 200))
        # What a picture shows is not in its text, so a reader of that text would miss it.
        is_a_picture = document.visual and len(text.text) <= self._size
        if question and self._reader and not is_a_picture:
            if search:
                raise InputError("question= reads the text itself, so leave out search=.")
            return hint + self._reader.answer(question, text, path, int(part or 0))
        if search:
            return hint + text.search(search)
        return hint + (text.text if part is None else text.part(int(part)))
