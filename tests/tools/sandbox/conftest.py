import pytest

from tools.base.workspace import Workspace
from tools.sandbox.executor import SandboxExecutor


@pytest.fixture
def sandbox():
    made = []

    def make(timeout=60, fatal=(), **tools):
        workspace = Workspace()
        executor = SandboxExecutor(workspace, timeout, lambda: None, fatal=fatal)
        executor.send_tools(tools)
        made.append((executor, workspace))
        return executor

    yield make
    for executor, workspace in made:
        executor.cleanup()
        workspace.close()
