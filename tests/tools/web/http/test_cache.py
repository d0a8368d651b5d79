"""For how long a fetched page is reused, and what the model is told of an older copy."""

import os
import time

import pytest

from agent import AgentConfig, GaiaAgent
from eval.run.solver import Solver
from tests.helpers import Scripted, code, final
from tests.internet import html

QUESTION = "What is the price of rope right now?"
PRICE = "int(visit_page('a.example', search='costs').split('costs ')[-1].split()[0])"


@pytest.fixture(autouse=True)
def _rising_prices(internet):
    internet.serve("a.example/", *(html(f"<p>Rope costs {n} crowns.") for n in range(10, 20)))


def agent_with(*replies, **settings):
    return GaiaAgent(AgentConfig(answer_checks=False, **settings), model=Scripted(*replies))


@pytest.mark.parametrize("call", ["__call__", "run"])
@pytest.mark.parametrize(("days", "second"), [(None, "11"), (7, "10")])
def test_a_new_question_gets_the_live_page_unless_days_are_set(call, days, second, tmp_path):
    with agent_with(final(PRICE), web_cache_days=days) as agent:
        assert [str(getattr(agent, call)(QUESTION)) for _ in range(2)] == ["10", second]
    assert (tmp_path / "web-cache").exists() == bool(days)


def test_one_question_fetches_a_page_once(internet):
    with agent_with(
        code("visit_page('a.example'); visit_page('a.example')"), final(PRICE)
    ) as agent:
        assert agent(QUESTION) == "10"
    assert len(internet.asked("a.example")) == 1


@pytest.mark.parametrize(("own", "days"), [(None, 7), (0, 0), (2, 2)])
def test_a_scored_run_keeps_pages_for_a_week_unless_told_otherwise(own, days):
    solver = Solver(AgentConfig(), agent=agent_with("", web_cache_days=own))
    assert solver.agent.config.web_cache_days == days


def test_the_model_is_told_the_date_of_an_older_copy_even_of_json(internet, tmp_path):
    internet.serve("a.example/api", {"price": 10})

    def observation():
        with agent_with(
            code("print(visit_page('a.example/api'))"), final("1"), web_cache_days=7
        ) as agent:
            return agent.answer(QUESTION).steps[0].observation

    assert "saved copies" not in observation() + observation()
    saved = time.time() - 6 * 24 * 3600
    for entry in (tmp_path / "web-cache").iterdir():
        os.utime(entry, (saved, saved))
    assert (
        f"saved copies from about {time.strftime('%Y-%m-%d', time.gmtime(saved))}" in observation()
    )
