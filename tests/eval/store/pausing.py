"""Run tasks against a scripted server, pause them, and resume them."""

import json
from pathlib import Path

from agent import AgentConfig
from eval import Task
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import TaskSet
from tests.helpers import refusal

NO_CREDIT = refusal(402, "Out of credit")
TOOLS = """
def order(item: str) -> dict:
    '''Orders something, which must happen only once.

    Args:
        item: What to order.
    '''
    with open("orders.txt", "a", encoding="utf-8") as file:
        print(item, file=file)
    if item == "nothing":
        raise ValueError("That is not for sale.")
    return {"item": item, "size": (len(item), 2), 3: b"x"}
"""


def run(provider, *questions, budget=None, file=None, **settings):
    """Run or resume the tasks, and return why the run paused and its content."""
    config = AgentConfig(model="test", base_url=provider.url, **settings)
    tasks = [Task(f"t{n}", text, file=file) for n, text in enumerate(questions or ["How many?"])]
    paused = run_tasks(Path("run"), TaskSet("mine", tasks), Solver(config), budget=budget)
    return paused, read_run(Path("run"))


def records():
    return list(Path("run/records").iterdir())


def last_prompt(provider):
    return json.dumps(provider.requests[-1]["messages"])
