"""What a page says of a run's settings, and what it keeps to itself."""

import pytest

from agent import AgentConfig
from cli.main import main
from eval.report.html.page import render_page
from eval.report.settings import model_name, settings_in_words
from eval.store import resume
from tests.eval.made_up import case, make_run

SERVERS = [
    {"command": "npx", "args": ["search", "--key", "KEY-in-args"]},
    {"url": "https://HOST-of-tools.example/KEY-in-path/mcp"},
]


def info_of(**settings):
    config = AgentConfig(**settings)
    return {"config": config.public(), "fingerprint": config.decisive() | {"prompt": "1a2b"}}


def test_a_shareable_page_holds_only_the_listed_settings(tmp_path):
    model, url = "local:/home/USER-name/tiny.gguf", "https://HOST-of-model.example/KEY-in-url/v1"
    info = info_of(model=model, base_url=url, tools=SERVERS, prompt="/home/USER-name/p.yaml")
    info["fingerprint"]["added_later"] = "KEY-of-a-new-setting"
    info = resume.resumed(info, info, resume.changes(info_of(), info).values(), 1)
    info |= {"model": model, "provider": url, "rescored": f"with the format pass by {model}"}
    page = render_page(make_run(tmp_path, case("oak", "oak"), **info), shareable=True).decode()
    assert [text for text in ("KEY-", "HOST-", "USER-", "host-of") if text in page] == []
    assert all(text in page for text in ("tiny.gguf", "p.yaml (1a2b)", "the setting Extra tools"))


def test_settings_are_in_words():
    info = info_of(tools=["mine.py:add", *SERVERS], token_limit=2_000_000)
    info |= {"prices": {"input": 0.5, "output": 2.0}, "code": {"commit": "abc", "modified": True}}
    info["fingerprint"]["added_later"] = {"effort": "low", "order": ["a", "b"]}
    assert dict(settings_in_words(info)).items() >= {
        ("Extra tools", "mine.py:add, MCP server npx, MCP server host-of-tools.example"),
        ("Tokens for a task", "2,000,000"),
        ("Seconds for a task", "3,600"),
        ("Post-processing", "on"),
        ("Prices per million tokens", "$0.5 input, $2 output"),
        ("Commit", "abc, with uncommitted changes"),
        ("Added later", "effort low, order (a, b)"),
    }


@pytest.mark.parametrize(
    ("model", "shown"),
    [
        ("openai/gpt-oss-120b:groq", "openai/gpt-oss-120b:groq"),
        ("llama3.2:3b", "llama3.2:3b"),
        ("local:Qwen/Qwen3-4B-GGUF", "local:Qwen/Qwen3-4B-GGUF"),
        ("local:~/models/a.gguf", "a.gguf"),
        ("local:C:\\Users\\me\\a.gguf", "a.gguf"),
        ("https://mine.example/key", "a private endpoint"),
    ],
)
def test_a_models_name_is_shared_without_its_place(model, shown):
    assert model_name(model) == shown


def test_no_report_shows_what_extra_body_holds(tmp_path, capsys):
    info = info_of(extra_body={"user": "KEY-now", "top_k": 20}, tools=SERVERS)
    was = "extra_body was {'user': 'KEY-before'} and is now {'user': 'KEY-now'}"
    make_run(tmp_path / "a", case("oak", "oak"), **info, changes=[{"change": was, "finished": 0}])
    make_run(tmp_path / "b", case("oak", "elm"), **info_of(extra_body={"user": ["KEY-other"]}))
    for command in ("report a", "compare a b"):
        for flags in ([], ["--json"], ["--html"]):
            assert main([*command.split(), *flags]) == 0
    pages = [file.read_text("utf-8") for file in sorted(tmp_path.rglob("*.html"))]
    assert "KEY-" not in "".join([*pages, capsys.readouterr().out])
    assert ("user, top_k" in pages[0], "top_k 20" in pages[1]) == (True, True)
