"""The checks of the exercises in docs/exercises.md. Each is run by its name, and calls no model."""

from pathlib import Path

import pytest

from tools.base.settings import read_settings

ROOT = Path(__file__).parent.parent
MIN_TASKS = 10


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def handed_in():
    """The path of something in homework/, which must exist."""

    def find(name):
        path = Path("homework", name)
        if not path.exists():
            pytest.fail(f"There is no {path} yet. See docs/exercises.md.", pytrace=False)
        return path

    return find


@pytest.fixture
def written_up(handed_in):
    """The content of a YAML file in homework/."""
    return lambda name: read_settings(handed_in(name))


@pytest.fixture
def check_write_up(written_up):
    """Check that a comparison of two variants is complete, and that a YAML file reports it."""

    def check(comparison, name):
        assert comparison["tasks"] >= MIN_TASKS, f"Run both on {MIN_TASKS} tasks or more."
        assert not comparison["tasks_left_out"], "Resume the runs."
        assert not comparison["runs_left_out"], "Resume the runs."
        pair, report = comparison["pairs"][0], written_up(name)
        assert report.get("hypothesis"), "State your `hypothesis`."
        assert report.get("conclusion"), "State your `conclusion`."
        measured = {
            "gained": len(pair["gained"]),
            "lost": len(pair["lost"]),
            "p_value": pytest.approx(pair["p_value"], abs=0.01),
            "significant": pair["p_value"] < 0.05,
        }
        wrong = [key for key, value in measured.items() if report.get(key) != value]
        assert not wrong, f"`gaia-agent compare` gives other values for your {wrong}."

    return check
