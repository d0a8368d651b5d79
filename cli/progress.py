"""A run's progress: a line for each finished task, above a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from cli.report import describe
from eval.report import Row
from eval.result import Result


@contextmanager
def progress_bar(rows: list[Row]) -> Iterator[Callable[[Result], None]]:
    """Yields the function to call with each result."""
    tasks = {row.task.task_id: row.task for row in rows}
    outcomes: list[str] = [row.outcome for row in rows if row.outcome not in ("pending", "error")]
    console = Console(stderr=True, highlight=False)
    columns = (BarColumn(), MofNCompleteColumn(), "{task.description}", TimeElapsedColumn())
    # Few refreshes: on two cores, each one stalls the embedded model.
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=1,
        disable=not console.is_terminal,
    )

    def counts() -> str:
        return f"{outcomes.count('right')} right, {outcomes.count('error')} failed"

    line = bar.add_task(counts(), total=len(rows), completed=len(outcomes))

    def advance(result: Result) -> None:
        row = Row(tasks[result.task_id], result)
        if row.outcome != "pending":
            outcomes.append(row.outcome)
            console.print(
                f"[{len(outcomes):>{len(str(len(rows)))}}/{len(rows)}]",
                describe(row),
                soft_wrap=True,
            )
            bar.update(line, completed=len(outcomes), description=counts())

    with bar:
        yield advance
