"""Write an agent's file, and run it on some questions."""

import textwrap
from contextlib import contextmanager
from pathlib import Path

from agent import AgentConfig
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import Task, TaskSet


def write(name, source):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(textwrap.dedent(source), encoding="utf-8")


@contextmanager
def solver_of(agent, **settings):
    solver = Solver(AgentConfig(agent=agent, **settings))
    try:
        yield solver
    finally:
        solver.agent.close()


def solve(agent, *questions, file=None, **settings):
    tasks = [Task(f"t{n}", text, "secret-reference", file=file) for n, text in enumerate(questions)]
    with solver_of(agent, **settings) as solver:
        run_tasks(Path("run"), TaskSet("mine", tasks), solver)
    run = read_run(Path("run"))
    return run, list(run.results.values())
