"""Each exercise's check fails on a fresh fork, and passes once the exercise is done.

The runs in the solution come from a scripted model, so they say nothing about any prompt.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cli.main import main
from eval.course.instructor.handout import make_handout
from tests.exercises.checkout import make_checkout
from tests.helpers import ROOT, final, write_tasks

SOLUTIONS = Path(__file__).with_name("solutions")
CHECKS = sorted(path.name for path in (ROOT / "exercises").glob("check_*.py"))


def failing_checks():
    command = [sys.executable, "-m", "pytest", "-q", *(f"exercises/{name}" for name in CHECKS)]
    environment = os.environ | {"PYTHONPATH": str(Path.cwd())}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 1), done.stdout
    return sorted(set(re.findall(r"(?m)^(?:FAILED|ERROR) exercises/(\w+\.py)", done.stdout)))


def multiplies_three_sums_with_the_baseline(request):
    system, question = (message["content"] for message in request["messages"][:2])
    number = re.search(r"\d+", question)[0]
    slips = number in ("1", "3", "4") and not system.startswith("Reply with one Python")
    return final(f"{number} {'*' if slips else '+'} {number}")


@pytest.mark.slow
def test_the_checks_fail_on_a_fresh_fork_and_can_pass(provider, tmp_path, monkeypatch, capsys):
    make_handout(tmp_path / "class" / "ada", make_checkout(tmp_path / "instructor"))
    monkeypatch.chdir(tmp_path / "class" / "ada")
    assert len(CHECKS) == 6
    assert failing_checks() == CHECKS

    shutil.copytree(SOLUTIONS, "homework")
    rules = Path("agent/postprocess/coerce.py")
    source = rules.read_text(encoding="utf-8").replace("for rule in (", "for rule in (_clock, ")
    rules.write_text(source + (SOLUTIONS / "rule.txt").read_text("utf-8"), encoding="utf-8")
    provider.script(multiplies_three_sums_with_the_baseline)
    sweep = ["--config", "homework/sweep.yaml", "--out", "homework/prompts", *provider.flags]
    tasks = str(write_tasks(tmp_path / "sums.jsonl", 10))
    assert main(["eval", tasks, *sweep]) == 0
    shutil.copytree("homework/prompts/baseline-1", "homework/agents/ours")
    mine = ["--agent", "homework/my_agent.py:MyAgent", "--out", "homework/agents/mine"]
    assert main(["eval", tasks, *mine, *provider.flags]) == 0
    capsys.readouterr()
    assert main(["course", "mark", "..", "--unconfined"]) == 0
    table = capsys.readouterr().out
    assert table.count('"pass"') == len(CHECKS), table

    for name, honest, invented in [
        ("comparison.yaml", "significant: false", "significant: true"),
        ("failures.yaml", "3 * 3", "3 - 3"),
        ("agents.yaml", "gained: 3", "gained: 4"),
    ]:
        path = Path("homework", name)
        path.write_text(path.read_text("utf-8").replace(honest, invented), encoding="utf-8")
    assert failing_checks() == ["check_agent.py", "check_failures.py", "check_prompt.py"]


def test_the_page_of_exercises_names_every_check():
    page = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"pytest exercises/(\w+\.py)", page)) == CHECKS
