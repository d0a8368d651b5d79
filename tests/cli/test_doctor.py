import json

import pytest

from tests.helpers import Http, cli, refusal
from tests.internet import html
from tools.sandbox.confine import sandbox_level

METADATA = (
    "/datasets/gaia-benchmark/GAIA/resolve/682dd723ee1e1697e00360edccf2366dc8418dd9"
    "/2023/validation/metadata.parquet"
)


@pytest.fixture(autouse=True)
def offline(internet, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", internet.url)
    for name in ("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "hub"))


@pytest.mark.slow
def test_a_new_user_is_told_what_is_to_come_and_nothing_is_downloaded(internet):
    hit = '<div class="body"><h2>Light</h2><a href="https://a.example/">A tower.</a></div>'
    internet.serve("html.duckduckgo.com/html/", html(hit))
    done = cli("doctor")
    assert done.returncode == (0 if sandbox_level() in ("full", "macos") else 1)
    for told in ("not downloaded yet", "hf auth login", "ddgs/duckduckgo", "GAIA_AGENT_CONTACT"):
        assert told in done.stdout
    assert not internet.asked("127.0.0.1")


def test_a_set_up_that_works(internet, provider, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    monkeypatch.setenv("TAVILY_API_KEY", "k")
    internet.serve(f"{internet.url}/api/whoami-v2", {"name": "student"})
    file = Http(body="rows", headers={"ETag": "e", "X-Repo-Commit": METADATA.split("/")[5]})
    internet.serve(f"{internet.url}{METADATA}", file)
    internet.serve("api.tavily.com/search", {"results": [{"url": "https://a.example/"}]})
    found = json.loads(cli("doctor", "--json", *provider.flags).stdout)["checks"]
    fine = {each["check"] for each in found if each["status"] == "ok"}
    assert {"Model", "Token", "GAIA dataset", "Tavily", "OCR", "Speech"} <= fine


@pytest.mark.slow
def test_each_problem_has_its_fix(internet, provider, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    monkeypatch.setenv("SERPER_API_KEY", "s3cret")
    monkeypatch.setenv("GAIA_AGENT_TOOLS", "nowhere:tool")
    provider.script(refusal(401, "Bad key"))
    internet.serve(f"{internet.url}/api/whoami-v2", Http(401))
    internet.serve(f"{internet.url}{METADATA}", Http(403, headers={"X-Error-Code": "GatedRepo"}))
    internet.serve("google.serper.dev/search", Http(403, {"message": "Bad key s3cret"}))
    done = cli("doctor", "--json", *provider.flags)
    found = json.loads(done.stdout)["checks"]
    fixes = {each["check"]: each["fix"] for each in found if each["status"] == "problem"}
    assert done.returncode == 1
    assert "GAIA_AGENT_API_KEY" in fixes["Model"]
    assert "settings/tokens" in fixes["Token"]
    assert "Accept" in fixes["GAIA dataset"]
    assert "SERPER_API_KEY" in fixes["Serper"]
    assert "Your tools" in fixes
    assert "s3cret" not in done.stdout + done.stderr
