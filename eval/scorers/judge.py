"""A model that says whether an answer means the same as the reference."""

import json
import re
import threading
from typing import Any

from agent.core.config import AgentConfig
from agent.models.choose import choose_model
from agent.models.messages import message, text_of
from agent.models.metered import MeteredModel
from eval.base.describe import describe_model
from eval.base.prices import cost_of
from eval.store.stored_run import StoredTask
from eval.store.verdicts import Kind
from tools.base.record import digest
from tools.base.settings import package_data

MAX_ANSWER_CHARS = 20_000
_PROMPT = package_data(__file__, "judge.yaml")["system"]
# A line that is only the verdict, or that ends in a labelled one.
_VERDICT = re.compile(
    r"(?im)(?:^|\b(?:verdict|grade)\W+(?:is\W+)?)[^\w\n]*(correct|incorrect|not correct)[^\w\n]*$"
)


class Judge:
    """Scores answers with the model that `config.model` names."""

    kind: Kind = "judge"

    def __init__(self, config: AgentConfig, cancel: threading.Event) -> None:
        self._model, self._cancel = choose_model(config), cancel
        self.info = describe_model(self._model, config)
        self.name: str = self._model.model_id
        self.version = digest([self.name, _PROMPT])

    def __call__(self, task: StoredTask, answer: str) -> dict[str, Any]:
        shown = {"question": task.question, "reference": task.reference}
        case = json.dumps(shown | {"answer": answer[:MAX_ANSWER_CHARS]}, ensure_ascii=False)
        model = MeteredModel(self._model, self._cancel)
        reply = text_of(model.generate([message("system", _PROMPT), message("user", case)]))
        paid = model.usage
        score = read_verdict(reply)
        return {
            "score": score,
            "reply": reply,
            "error": "The judge's reply holds no verdict." if score is None else None,
            "input_tokens": paid.input_tokens,
            "output_tokens": paid.output_tokens,
            "cost": cost_of([paid], self.info),
        }


def read_verdict(reply: str) -> float | None:
    """Return the last verdict as 1 or 0, or None. Earlier ones may be quotes of the answer."""
    verdicts = _VERDICT.findall(reply)
    return float(verdicts[-1].lower() == "correct") if verdicts else None
