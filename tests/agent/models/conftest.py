import threading
from types import SimpleNamespace

import pytest

from agent import AgentConfig
from agent.models.base import retry


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.001)


@pytest.fixture(params=["server", "hub"])
def config(request, hub):
    """Makes the settings for each network route. Both lead to the fixture `provider`."""
    route = {"server": {"model": "test", "base_url": hub.url}, "hub": {"model": "org/name:groq"}}
    return lambda **settings: AgentConfig(**route[request.param] | settings)


class Clock(threading.Event):
    """Pass it as `cancel`. It records each wait, and moves the time on instead of taking it."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, timeout=None):
        self.waits.append(timeout)


@pytest.fixture
def clock(monkeypatch, short_waits):
    clock = Clock()
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.5)
    monkeypatch.setattr(retry, "time", SimpleNamespace(monotonic=lambda: 1 + sum(clock.waits)))
    return clock
