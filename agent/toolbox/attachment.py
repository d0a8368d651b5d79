"""Preview an attachment for the model. A table is also loaded, and a program may be run."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from agent.core.text import shorten
from agent.toolbox.file_reader import FileReader
from tools.base.workspace import Workspace
from tools.files.preview import Preview, preview
from tools.files.text import PROGRAM
from tools.sandbox.executor import CodeError
from tools.sandbox.replay import ReplayingExecutor

# Models tend to guess a program's output, so we run the program if the question asks about it.
_ASKS_TO_RUN = re.compile(
    r"(?is)(?!.*(?:not|n't|without) (?:run|execut))"
    r".*\b(?:print|output|run|execut|display|screen|result|produce)"
)


@dataclass(frozen=True)
class Previewer:
    workspace: Workspace
    files: FileReader
    executor: ReplayingExecutor
    max_chars: int

    def attach(self, question: str, file: Path | None) -> Preview | None:
        """Copy `file` into the workspace, and return what to show beside the question."""
        if file is None:
            return self._run_snippet(question)
        name = self.workspace.add(file).name
        chars = self.max_chars + 1
        read = partial(self.files.read, name, question=question, is_preview=True, chars=chars)
        shown = preview(name, read, question, self.max_chars)
        self.executor.setup = shown.load
        if shown.kind.startswith(PROGRAM) and _ASKS_TO_RUN.match(question):
            return self._with_output(shown)
        return shown

    def _run_snippet(self, question: str) -> Preview | None:
        """Run the program in the question's own code block, if the question asks for its output."""
        fenced = re.findall(r"(?s)```(?:python|py)?\n(.*?\bprint\(.*?)```", question)
        if len(fenced) != 1 or not _ASKS_TO_RUN.match(question.replace(fenced[0], "")):
            return None
        (self.workspace.root / "snippet.py").write_text(fenced[0], encoding="utf-8")
        shown = self._with_output(Preview("snippet.py", PROGRAM, "(The code above.)", whole=True))
        return shown if shown.output else None

    def _with_output(self, program: Preview) -> Preview:
        try:
            printed = self.executor.run_unrecorded(f"print(run_python({program.name!r}))").logs
        except CodeError as error:
            failure = f"Running it failed. {shorten(str(error), self.max_chars)}"
            return replace(program, text=f"{program.text}\n\n{failure}")
        return replace(program, output=shorten(printed, self.max_chars))
