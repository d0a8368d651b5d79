"""Whole questions on a small web. The model is scripted, so this tests the plumbing alone."""

import io
import json

import pytest
from reportlab.pdfgen.canvas import Canvas

from agent import AgentConfig, GaiaAgent
from agent.core.tiers import TIERS
from agent.models.base.info import ModelInfo
from tests.helpers import Scripted, cli, code, final
from tests.internet import html

QUESTION = "How many berths does the annual report of the busiest Holm port in 2020 list?"


def test_three_hops_from_a_search_through_a_table_to_a_pdf(internet):
    site = internet.url
    canvas = Canvas(report := io.BytesIO())
    canvas.drawString(72, 700, "The port has 37 berths.")
    canvas.save()
    table = """<table><tr><th rowspan=2>Port<th colspan=2>Ships<th rowspan=2>Report
        <tr><th>2019<th>2020
        <tr><td>Ness<td>90<td>12<td><a href="ness.pdf">PDF</a>
        <tr><td>Voe<td>15<td>48<td><a href="../files/voe?y=2020">PDF</a></table>"""
    internet.serve(f"{site}/search", {"results": [{"title": "Ports", "url": f"{site}/ports/all"}]})
    internet.serve(f"{site}/ports/all", html(table))
    internet.serve(f"{site}/files/voe", report.getvalue())
    steps = [
        "import re\nhits = web_search('Holm ports')\nprint(hits)",
        "page = visit_page(re.search(r'http\\S+', hits)[0], whole=True)\nprint(page)",
        "rows = [line.split('|') for line in page.splitlines()[3:]]\n"
        "link = max(rows, key=lambda row: int(row[3]))[4]\n"
        "text = visit_page(re.search(r'\\((.*)\\)', link)[1])\nprint(text)",
        "assert open('voe', 'rb').read(4) == b'%PDF'\n"
        "final_answer(re.search(r'(\\d+) berths', text)[1])",
    ]
    config = AgentConfig(searxng_url=site, allow_private_hosts=True, web_cache_days=7)
    first, second = (
        GaiaAgent(config, model=Scripted(*map(code, steps))).answer(QUESTION) for _ in range(2)
    )
    assert (first.final, first.flags, first.tool_use.calls) == ("37", [], 3)
    assert (first.tool_use.cache_hits, second.tool_use.cache_hits) == (0, 3)
    assert first.tool_use.search_providers == second.tool_use.search_providers == ["searxng"]
    assert [step.observation for step in second.steps] == [step.observation for step in first.steps]
    assert len(internet.requests) == 3


@pytest.mark.slow
def test_the_guard_is_on_in_a_scored_run_and_off_in_ask(internet, provider, tmp_path):
    hit = {"url": "https://blog.example/", "content": f"{QUESTION} Thirty-seven"}
    internet.serve(f"{internet.url}/search", {"results": [hit]})
    (tmp_path / ".env").write_text(f"GAIA_AGENT_SEARXNG_URL={internet.url}", encoding="utf-8")
    task = {"task_id": "t1", "Question": QUESTION, "Final answer": "1"}
    (tmp_path / "tasks.jsonl").write_text(json.dumps(task), encoding="utf-8")
    provider.script(final("web_search('berths').count('Thirty')"))
    assert cli("ask", QUESTION, *provider.flags).stdout == "1\n"
    cli("eval", "tasks.jsonl", "--out", "run", *provider.flags)
    result = json.loads((tmp_path / "run" / "results.jsonl").read_bytes())
    assert (result["answer"], result["flags"]) == ("0", ["leak_blocked"])


def test_a_tiny_model_hears_of_the_web_only_beside_a_question_that_needs_it():
    model = Scripted(final("6 * 7"))
    model.info = ModelInfo(tier=TIERS["tiny"])
    agent = GaiaAgent(model=model)
    agent("What is 6 times 7?")
    agent("How many berths does https://port.example/ list?")
    assert ["visit_page" in "".join(call) for call in model.calls] == [False, True]
    assert model.calls[0][0] == model.calls[1][0]
