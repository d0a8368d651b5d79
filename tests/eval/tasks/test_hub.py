"""The Hub's path, through `datasets` itself, with a made-up dataset on loopback."""

import json
from pathlib import Path

import datasets
import pytest
from huggingface_hub import constants

from cli.main import main
from eval import evaluate, load_tasks
from eval.store.run_folder import read_run
from eval.tasks.hub import GAIA_REVISION, HubDataset
from tests.eval.tasks.fake_hub import MEMBER, STRANGER, FakeHub
from tests.helpers import Http, final
from tools import GaiaError, InputError

SEARCH_THAT_WORKS = ("api.tavily.com/search", {"results": [{"url": "https://a.example/"}]})


@pytest.fixture
def hub(tmp_path, monkeypatch, empty_hub_cache):
    """What `HF_ENDPOINT` and `HF_HOME` would set, had the libraries not read them already."""
    server = FakeHub()
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", server.url)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    monkeypatch.setenv("HF_TOKEN", MEMBER)
    yield server
    server.close()


def test_only_the_selected_attachments_are_fetched_at_the_pinned_revision(hub):
    tasks = load_tasks("gaia", levels=[1])
    assert [task.reference for task in tasks] == ["007", "1.50", "oak"]
    assert (tasks[0].file.name, tasks[0].file.read_text(encoding="utf-8")) == ("a.txt", "007")
    assert not any(path.endswith("d.csv") for path in hub.paths)
    assert all(GAIA_REVISION in path for path in hub.paths if "/datasets/" in path)
    assert [task.task_id for task in load_tasks("gaia", course=True)] == ["a"]
    with pytest.raises(InputError, match=r"row 5: task e needs the file lost\.pdf"):
        load_tasks("gaia")


def test_someone_elses_agent_cannot_open_the_cached_references(hub):
    Path("mine.py").write_text(
        "import pathlib\n"
        "def answer(question):\n"
        "    refused = set()\n"
        "    for file in filter(pathlib.Path.is_file, pathlib.Path().rglob('*')):\n"
        "        try: file.read_bytes()\n"
        "        except PermissionError: refused.add(file.suffix)\n"
        "    return refused",
        encoding="utf-8",
    )
    refused = evaluate("gaia", id="a", agent="mine.py:answer", out="run").attempts[0].raw
    assert {".parquet", ".arrow"} <= set(refused)
    assert ".txt" not in refused


def test_another_dataset_in_the_same_layout(hub, provider, tmp_path):
    assert main(["eval", "school/exam", "--id", "d,b", "--out", "run", *provider.flags]) == 0
    run = read_run(tmp_path / "run")
    assert (list(run.results), run.info["revision"]) == (["b", "d"], GAIA_REVISION)
    with pytest.raises(InputError, match='Unknown split "train"'):
        load_tasks("school/exam", split="train")
    with pytest.raises(InputError, match="Cannot find the task list of nobody/nothing"):
        load_tasks("nobody/nothing")


def test_the_test_split_leads_to_a_file_that_the_leaderboard_takes(hub, provider, internet, capsys):
    internet.serve(*SEARCH_THAT_WORKS)
    provider.script(final(1), Http(402))
    assert main(["eval", "gaia", "--split", "test", "--out", "run", "--json", *provider.flags]) == 1
    summary = json.loads(capsys.readouterr().out)
    assert (summary["total"], summary["correct"], summary["pending"]) == (300, None, 299)
    assert main(["export", "run", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["problems"] == []


def test_gaia_is_not_started_while_no_search_works(hub, provider, internet, capsys, tmp_path):
    command = ["eval", "gaia", "--id", "b", "--out", "run", *provider.flags]
    assert main(command) != 0
    assert "TAVILY_API_KEY" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
    assert not any("messages" in str(request) for request in provider.requests)
    internet.serve(*SEARCH_THAT_WORKS)
    assert main(command) == 0
    internet.requests.clear()
    assert main(command) == 0  # Nothing is left to answer, so no search is needed.
    assert internet.requests == []


def test_gaia_needs_no_search_if_its_tools_are_disabled(hub, provider, internet, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_DISABLED_TOOLS", "web_search,look_up")
    assert main(["eval", "gaia", "--id", "b", "--out", "run", *provider.flags]) == 0
    assert internet.requests == []


@pytest.mark.parametrize("source", ["gaia", "school/exam"])
def test_each_refusal_names_its_next_step(hub, monkeypatch, source):
    for token, words in {
        "": "needs a Hugging Face token.*\n.*hf auth login",
        "hf_expired": "refused your token.*\n.*settings/tokens",
        STRANGER: "has not accepted the terms.*\nAccept them at https://huggingface.co/datasets/",
    }.items():
        monkeypatch.setenv("HF_TOKEN", token)
        with pytest.raises(GaiaError, match=words):
            load_tasks(source)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(GaiaError, match=r"cannot be reached.*\nCheck the network"):
        load_tasks(source)


def test_this_computers_token_is_not_lent(hub):
    with pytest.raises(GaiaError, match="needs a Hugging Face token"):
        HubDataset(None).fetch("2023/validation/a.txt")


def test_with_no_network_the_cache_serves_and_nothing_is_tried_again(hub, caplog):
    tasks = load_tasks("gaia", levels=[1])
    hub.close()
    assert load_tasks("gaia", levels=[1]) == tasks
    with pytest.raises(GaiaError, match=r"cannot be reached, and 2023/validation/d\.csv"):
        load_tasks("gaia", levels=[2])
    assert "Retrying" not in caplog.text
