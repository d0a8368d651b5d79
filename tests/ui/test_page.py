import os
import socket
import sys

import pytest
from gradio_client import Client, handle_file

from tests.helpers import ROOT, final, refusal, start


@pytest.fixture
def page(provider, monkeypatch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    monkeypatch.setenv("GRADIO_SERVER_PORT", str(port))
    monkeypatch.setenv("GRADIO_TEMP_DIR", os.path.abspath("gradio"))  # noqa: PTH100
    monkeypatch.setenv("GAIA_AGENT_MODEL", "test")
    monkeypatch.setenv("GAIA_AGENT_BASE_URL", provider.url)
    with start(ROOT / "app.py", command=[sys.executable, "-u"]) as process:
        try:
            next(line for line in process.stdout if f"127.0.0.1:{port}" in line)
            yield Client(f"http://127.0.0.1:{port}", verbose=False, analytics_enabled=False)
        finally:
            process.kill()


def test_the_page_answers_and_explains_a_failure(page, provider, tmp_path):
    (tmp_path / "jars.csv").write_text("jars\n17\n26\n", encoding="utf-8")
    provider.script(final("df.jars.sum()"), refusal(402, "Pay"))
    answer, steps = page.predict(
        "How many jars?", handle_file(tmp_path / "jars.csv"), api_name="/ask"
    )
    assert answer == "43"
    assert "df.jars.sum()" in steps
    answer, reason = page.predict("And now?", None, api_name="/ask")
    assert answer == ""
    assert "No credit" in reason
