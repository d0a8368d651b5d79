"""The checks of the exercises in docs/teaching.md. Each is run by its name, and calls no model."""

from pathlib import Path

import pytest

from tools.base.settings import read_settings

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def handed_in():
    """The path of something in homework/, which must exist."""

    def find(name):
        path = Path("homework", name)
        if not path.exists():
            pytest.fail(f"There is no {path} yet. See docs/teaching.md.", pytrace=False)
        return path

    return find


@pytest.fixture
def written_up(handed_in):
    """The content of a YAML file in homework/."""
    return lambda name: read_settings(handed_in(name))
