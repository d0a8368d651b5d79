"""The sample with the embedded model, against a stock `CodeAgent` with the same step limit.

The stock agent is slow, so it gets every second task. It is given the attachment, our `read_file`,
pandas and the form of the answer. Its code runs in smolagents' interpreter, outside our sandbox.
The runs go to runs/stock-benchmark, and the same command resumes them.
Run: python -m benchmarks.stock
"""

import contextlib
import shutil
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from smolagents import CodeAgent, LogLevel, Model, tool

import tools
from agent import AgentConfig, GaiaAgent, coerce_answer, final_format_pass
from agent.models.metered import MeteredModel
from agent.postprocess.faithful import could_change
from eval import Task, course_match, gaia_match, load_tasks
from eval.run.runner import run_tasks
from eval.run.solver import Solver, failure
from eval.scorers.rows import TaskRow, rows_of
from eval.store.result import Result
from eval.store.run_folder import read_run
from eval.tasks.task import TaskSet

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
FOLDER = Path("runs/stock-benchmark").absolute()
IMPORTS = ["csv", "json", "numpy", "openpyxl", "pandas"]


@tool  # type: ignore[untyped-decorator]
def read_file(path: str) -> str:
    """Returns the whole text of any file.

    Args:
        path: The file's name.
    """
    return tools.read_file(path)


class StockSolver:
    def __init__(self, ours: GaiaAgent) -> None:
        self._model: Model = ours.model
        self._max_steps: int = ours.max_steps

    def describe(self) -> dict[str, Any]:
        return {"kind": "gaia", "model": MODEL, "fingerprint": {"agent": "stock"}}

    def __call__(self, task: Task) -> Result:
        model, started = MeteredModel(self._model, threading.Event()), time.monotonic()
        options = {"max_steps": self._max_steps, "verbosity_level": LogLevel.OFF}
        agent = CodeAgent([read_file], model, additional_authorized_imports=IMPORTS, **options)
        question = f"{task.question}\nGive only the number, word or list asked for, with no unit."
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            if task.file:
                question += f"\nThe attached file is {Path(shutil.copy(task.file, '.')).name}."
            try:
                answer = str(agent.run(question))
                result = Result(task_id=task.task_id, status="answered", answer=answer)
            except Exception as error:
                result = failure(task, error)
        spent = {"seconds": time.monotonic() - started, **vars(model.usage)}
        return result.model_copy(update=spent)


def show_totals(name: str, rows: list[TaskRow]) -> None:
    results = [row.result for row in rows if row.result]
    right = sum(row.outcome == "right" for row in rows)
    tokens = sum(result.input_tokens for result in results) / len(results)
    seconds = sum(result.seconds for result in results) / len(results)
    print(
        f"{name:<28}{right:>3} of {len(rows):<3}{tokens:>8,.0f} tokens in{seconds:>7.1f} s a task"
    )


def show_stages(rows: list[TaskRow], model: Model) -> None:
    """The same raw answers, with one stage off at a time."""
    scores: dict[str, list[tuple[bool, bool]]] = {}
    for row in rows:
        if not row.result or row.result.status == "error":
            continue
        question, truth, raw = row.task.question, row.task.reference, str(row.result.raw)
        worth_a_call = could_change(question, coerce_answer(question, raw))
        unstripped = final_format_pass(question, raw, model=model) if worth_a_call else raw
        texts = {
            "all three on": row.result.answer,
            "strip off": coerce_answer(question, unstripped),
            "format pass off": coerce_answer(question, row.result.stripped or ""),
            "coerce off": row.result.formatted,
            "all three off": raw,
        }
        for name, text in texts.items():
            scores.setdefault(name, []).append((gaia_match(text, truth), course_match(text, truth)))
    for name, verdicts in scores.items():
        gaia, course = map(sum, zip(*verdicts, strict=True))
        print(f"{name:<28}{gaia:>3} by GAIA's scorer{course:>4} by the course's")


def main() -> None:
    tasks, solver = load_tasks("sample"), Solver(AgentConfig(model=MODEL))
    run_tasks(FOLDER / "ours", TaskSet("sample", tasks, "validation"), solver)
    ours = rows_of(read_run(FOLDER / "ours"))
    show_totals("GaiaAgent", ours)
    show_stages(ours, solver.agent.model)

    half = TaskSet("sample", tasks[::2], "validation")
    assert isinstance(solver.agent, GaiaAgent)
    run_tasks(FOLDER / "stock", half, StockSolver(solver.agent))
    show_totals("GaiaAgent, on half", ours[::2])
    show_totals("stock CodeAgent, on half", rows_of(read_run(FOLDER / "stock")))


if __name__ == "__main__":
    main()
