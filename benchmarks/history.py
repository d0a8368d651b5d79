"""Characters sent to the model on a long task, against a stock `CodeAgent`.

The model is a script: 11 steps that each print 15,000 characters, and then the answer.
Run: python -m benchmarks.history
"""

from itertools import pairwise
from typing import Any

from smolagents import ChatMessage, CodeAgent, LogLevel, Model

from agent import AgentConfig, GaiaAgent
from agent.models.messages import message, text_of

STEPS = [f"v{n} = 'step {n} ' * 2150\nprint(v{n}[:15_000])" for n in range(11)]
STEPS.append("final_answer(len(v0))")


class Script(Model):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(model_id="script")
        self.prompts: list[str] = []

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        self.prompts.append("".join(map(text_of, messages)))
        reply = message("assistant", "")
        reply.content = f"```python\n{STEPS[len(self.prompts) - 1]}\n```"
        return reply


def main() -> None:
    stock, ours = Script(), Script()
    CodeAgent([], stock, verbosity_level=LogLevel.OFF).run("How long is the first text?")
    GaiaAgent(AgentConfig(prompt="full"), model=ours)("How long is the first text?")
    print(f"{'':<16}{'calls':>6}{'characters':>12}{'last prompt':>13}{'prefix changes':>16}")
    for name, script in (("stock CodeAgent", stock), ("GaiaAgent", ours)):
        prompts = script.prompts
        changes = sum(not after.startswith(before) for before, after in pairwise(prompts))
        sent = sum(map(len, prompts))
        print(f"{name:<16}{len(prompts):>6}{sent:>12,}{len(prompts[-1]):>13,}{changes:>16}")


if __name__ == "__main__":
    main()
