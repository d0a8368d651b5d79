import re
from contextlib import closing
from pathlib import Path

from agent import AgentConfig
from agent.models.choose import choose_model
from agent.models.messages import message
from tools.base.workspace import Workspace
from tools.sandbox.executor import CodeError, SandboxExecutor

SYSTEM = "Reply with one Python code block. Print what you need, and end with final_answer(...)."


class MyAgent:
    def __init__(self, model=None):
        self.model = model or choose_model(AgentConfig())

    def __call__(self, question, file=None):
        with closing(Workspace()) as folder:
            if file:
                question += f"\nThe file is {folder.add(Path(file)).name}."
            python = SandboxExecutor(folder, timeout=60, check=lambda: None)
            try:
                return self._loop([message("system", SYSTEM), message("user", question)], python)
            finally:
                python.cleanup()

    def _loop(self, history, python):
        for _ in range(6):
            reply = self.model.generate(history).content or ""
            seen = "Reply with a code block."
            if block := re.search(r"(?s)```(?:python|py)?\n(.*?)```", reply):
                try:
                    result = python(block[1])
                    if result.is_final_answer:
                        return result.output
                    seen = result.logs
                except CodeError as error:
                    seen = f"{error.printed}{error}"
            history += [message("assistant", reply), message("user", f"Observation: {seen}")]
        return "UNKNOWN"
