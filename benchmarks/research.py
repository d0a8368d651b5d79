"""Steps, tokens and seconds for a long document and for many pages, in the old way and the new.

The old way reads one part or page a step. The new way passes `question=`, and a list of pages.
The model and the reader are scripts, so this shows what each way costs and nothing about accuracy.
A token is counted as four characters. A page takes two seconds to arrive, and a model's reply none.
FOLDER holds papers/*.pdf and web/real/*.html.gz, which are served on loopback.
Run: python -m benchmarks.research FOLDER
"""

import gzip
import re
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

from smolagents import ChatMessage, Model, TokenUsage

from agent import AgentConfig, GaiaAgent
from agent.models.messages import text_of
from benchmarks.invented_web.site import loopback_web
from tests.helpers import Http

SECONDS_A_PAGE = 2
CHARACTERS_A_TOKEN = 4
QUESTION = "Which organisations does this text name?"
PAGES = ("msft", "bbc", "so", "herm", "springer", "wikipedia_states", "ghrepo", "banklist")
TASKS = {
    "A 10-K": ["web/real/tenk.html.gz"],
    "A book (PDF)": ["papers/book_with_bookmarks.pdf"],
    "Eight pages": [f"web/real/{name}.html.gz" for name in PAGES],
}


class Script(Model):  # type: ignore[misc]
    """Reads all of `urls`. As the reader, it quotes ten lines of each piece."""

    def __init__(self, urls: list[str], is_new: bool) -> None:
        super().__init__(model_id="script")
        self._waiting, self._is_new = list(urls), is_new
        self._url = ""

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        texts = list(map(text_of, messages))
        if texts[-1].startswith(f"Question: {QUESTION}"):
            lines = re.findall(r'(?m)^[^"\n]{60,100} ', texts[-1])[:10]
            reply = "\n".join(f'It names one in "{line}".' for line in lines) or "NOT FOUND"
        else:
            reply = f"```python\n{self._next_code(texts[-1])}\n```"
        counts = (sum(map(len, texts)) // CHARACTERS_A_TOKEN, len(reply) // CHARACTERS_A_TOKEN)
        return ChatMessage("assistant", reply, token_usage=TokenUsage(*counts))

    def _next_code(self, observation: str) -> str:
        shown = re.search(r"\[Part (\d+) of (\d*)", observation)
        if shown and shown[1] != shown[2]:
            return f"print(visit_page({self._url!r}, part={int(shown[1]) + 1}))"
        if not self._waiting:
            return "final_answer('done')"
        if self._is_new:
            urls, self._waiting = self._waiting, []
            return f"for page in visit_page({urls}, question={QUESTION!r}):\n    print(page)"
        self._url = self._waiting.pop(0)
        return f"print(visit_page({self._url!r}))"


def slowly(file: Path, request: object) -> Http:
    time.sleep(SECONDS_A_PAGE)
    if file.suffix == ".pdf":
        return Http(body=file.read_bytes())
    return Http(body=gzip.decompress(file.read_bytes()), headers={"Content-Type": "text/html"})


def main(folder: Path) -> None:
    print("The model is scripted. Input tokens include the reader's.")
    print(
        f"{'':<19}{'characters':>11}{'steps':>7}{'tokens in':>11}{'tokens out':>12}{'seconds':>9}"
    )
    with loopback_web() as internet:
        settings = {"context_tokens": 200_000, "answer_checks": False, "format_pass": "never"}
        config = AgentConfig.load(**settings).model_copy(update={"web_cache_days": None})
        for task, names in TASKS.items():
            urls = [f"https://site{number}.example/" for number in range(len(names))]
            for url, name in zip(urls, names, strict=True):
                internet.serve(url, partial(slowly, folder / name))
            for way in ("old", "new"):
                answer = GaiaAgent(config, model=Script(urls, way == "new")).answer("Name them.")
                assert not any(step.error for step in answer.steps)
                shown = "".join(step.observation for step in answer.steps)
                read = sum(int(n.replace(",", "")) for n in re.findall(r"read all ([\d,]+)", shown))
                print(
                    f"{task:<14}{way:<5}{f'{read:,}' if read else '':>11}{len(answer.steps):>7}"
                    f"{answer.input_tokens:>11,}{answer.output_tokens:>12,}{answer.seconds:>9.1f}"
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
