"""What is done before the first step: the attachment is copied, previewed, and loaded or run."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from agent.history import shorten
from agent.loop import Loop
from tools.files.preview import Preview, preview
from tools.files.text import PROGRAM
from tools.sandbox.executor import CodeError

PREVIEW_SECONDS = 300  # Of a recording. The model can ask for the rest.
# Models guess what a program prints, so it is run for them, but only if that is asked.
_ASKS_TO_RUN = re.compile(
    r"(?is)(?!.*(?:not|n't|without) (?:run|execut))"
    r".*\b(?:print|output|run|execut|display|screen|result|produce)"
)


def attach(loop: Loop, question: str, file: Path | None) -> Preview | None:
    """Put `file` into the loop's workspace, and return what to show beside the question."""
    if file is None:
        return _run_snippet(loop, question)
    name = loop.workspace.add(file).name
    read = partial(loop.files.read, name, question=question, listen=PREVIEW_SECONDS)
    shown = preview(name, read, question, loop.prompt.preview_chars)
    loop.python_executor.setup = shown.load
    if shown.kind.startswith(PROGRAM) and _ASKS_TO_RUN.match(question):
        return _with_output(loop, shown)
    return shown


def _run_snippet(loop: Loop, question: str) -> Preview | None:
    """A program that is fenced in the question itself."""
    fenced = re.findall(r"(?s)```(?:python|py)?\n(.*?\bprint\(.*?)```", question)
    if len(fenced) != 1 or not _ASKS_TO_RUN.match(question.replace(fenced[0], "")):
        return None
    (loop.workspace.root / "snippet.py").write_text(fenced[0], encoding="utf-8")
    shown = _with_output(loop, Preview("snippet.py", PROGRAM, "(The code above.)", whole=True))
    return shown if shown.output else None


def _with_output(loop: Loop, program: Preview) -> Preview:
    limit = loop.prompt.preview_chars
    try:
        printed = loop.python_executor(f"print(run_python({program.name!r}))").logs
    except CodeError as error:
        failure = f"Running it failed. {shorten(str(error), limit)}"
        return replace(program, text=f"{program.text}\n\n{failure}")
    return replace(program, output=shorten(printed, limit))
