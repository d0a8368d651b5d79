"""The cost of a long task at Claude's prices, against a stock `CodeAgent`. It is a simulation.

The model is a script, behind a stand-in that counts Anthropic's prompt cache at four characters a
token. Each of the 25 steps prints 9,000 characters, and each reply is 300 tokens. With pictures,
each step also shows one of 1,000 tokens. The stock agent asks for no caching, as it comes.
Run: python -m benchmarks.cost
"""

from contextlib import closing
from typing import Any

from PIL import Image
from pydantic import SecretStr
from smolagents import ActionStep, ChatMessage, CodeAgent, LogLevel, Model

from agent import AgentConfig, GaiaAgent
from agent.core.usage import Usage
from agent.models.messages import pictures_of, text_of
from eval.base.describe import describe_model
from eval.base.prices import dollars
from tests.claude import PICTURE_TOKENS, Claude
from tests.helpers import Provider

MODEL = "anthropic:claude-sonnet-4-6"
QUESTION = "How long is the first text?"
STEPS = [f"v{n} = 'step {n:03} ' * 1000\nprint(v{n})" for n in range(24)]
STEPS.append("final_answer(len(v0))")
NOTES = "A finding. " * 105  # With the code, a reply has 300 tokens.


def show_picture(step: ActionStep) -> None:
    step.observations_images = [Image.new("L", (1000, 750), step.step_number)]


class StockScript(Model):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(model_id=MODEL)
        self.usage, self._steps = Usage(), iter(STEPS)

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        reply = f"{NOTES}\n```python\n{next(self._steps)}\n```"
        sent = sum(len(text_of(m)) // 4 + PICTURE_TOKENS * len(pictures_of(m)) for m in messages)
        self.usage += Usage(input_tokens=sent, output_tokens=len(reply) // 4)
        return ChatMessage("assistant", reply)


def measure(*, pictures: bool) -> dict[str, tuple[Usage, float]]:
    callbacks, script = [show_picture] if pictures else [], StockScript()
    CodeAgent([], script, step_callbacks=callbacks, max_steps=40, verbosity_level=LogLevel.OFF).run(
        QUESTION
    )
    with closing(Provider()) as server:
        server.script(Claude(*STEPS, thinking=NOTES[:800], notes=NOTES[800:]))
        key = SecretStr("made-up")
        config = AgentConfig(model=MODEL, anthropic_base_url=server.url, anthropic_api_key=key)
        agent = GaiaAgent(config, step_callbacks=callbacks)
        answer, prices = agent.answer(QUESTION), describe_model(agent.model, config)["prices"]
    usages = {"stock CodeAgent": script.usage, "GaiaAgent": answer.usage}
    return {name: (usage, dollars(usage, prices) or 0) for name, usage in usages.items()}


def main() -> None:
    print(f"A simulation at the prices of {MODEL}")
    print(f"{'':<32}{'input':>11}{'from cache':>12}{'output':>8}{'cost':>8}{'share':>7}")
    for pictures in (False, True):
        measured = measure(pictures=pictures)
        for name, (usage, cost) in measured.items():
            title = f"{name}, with pictures" if pictures else name
            cached = usage.cached_tokens / usage.input_tokens
            print(
                f"{title:<32}{usage.input_tokens:>11,}{cached:>12.0%}{usage.output_tokens:>8,}"
                f"{f'${cost:.2f}':>8}{cost / measured['stock CodeAgent'][1]:>7.0%}"
            )


if __name__ == "__main__":
    main()
