from pathlib import Path

from agent import AgentConfig
from cli.main import main
from eval.report.audit import audit
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import Task, TaskSet
from tests.helpers import calls, refusal


def test_a_vote_of_two_models_resumes_and_reports_its_gain_at_each_models_prices(provider, capsys):
    credit = []

    def reply(request):
        if "different answers" not in request["messages"][1]["content"]:
            return calls(f"final_answer(6 * {7 if request['model'] == 'b' else 8})")
        return calls("final_answer(7 * 6)") if credit else refusal(402, "Out of credit")

    def listed(name, price):
        return {"id": name, "pricing": {"prompt": price, "completion": price}}

    provider.script(reply)
    provider.listing = {"data": [listed("a", 0.01), listed("b", 0.1)]}
    config = AgentConfig(model="a", base_url=provider.url, vote_models=["a", "b"])
    for _ in range(2):
        run_tasks(Path("run"), TaskSet("mine", [Task("t", "How many?", "42")]), Solver(config))
        credit.append(True)
    run = read_run(Path("run"))
    assert (run.results["t"].votes, run.results["t"].answer, audit(run)) == (["48", "42"], "42", {})
    assert sorted(request["model"] for request in provider.requests) == ["a", "a", "a", "b"]
    main(["report", "run"])
    printed = capsys.readouterr().out
    assert "the vote won 1 task and lost 0" in printed
    assert "3.0 times the first attempt's tokens, and cost $1.44 against $0.12" in printed
