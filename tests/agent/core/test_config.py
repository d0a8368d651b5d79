import pytest

from agent import AgentConfig
from agent.prompts import load_prompt
from tools import InputError


def test_flags_beat_the_file_which_beats_the_environment_and_dotenv(tmp_path, monkeypatch):
    dotenv = "".join(
        f"GAIA_AGENT_{n}=1\n" for n in ("MODEL", "MAX_STEPS", "MAX_TOKENS", "TEMPERATURE")
    )
    (tmp_path / ".env").write_text(f"{dotenv}HF_TOKEN=hf_x\nOTHER=1\n", encoding="utf-8-sig")
    monkeypatch.setenv("GAIA_AGENT_MAX_STEPS", "2")
    monkeypatch.setenv("GAIA_AGENT_MAX_TOKENS", "2")
    (tmp_path / "c.yaml").write_text("model: f\nmax_steps: 3\n", encoding="utf-16")
    config = AgentConfig.load("c.yaml", model="flag", base_url=None)
    assert (config.model, config.max_steps, config.max_tokens, config.temperature) == (
        "flag",
        3,
        2,
        1,
    )
    assert config.hf_token.get_secret_value() == "hf_x"
    assert "hf_x" not in repr(config)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max_step: 3", "max_step: no such name"),
        ("max_steps: 0", "max_steps"),
        ("format_pass: sometimes", "'auto', 'always' or 'never'"),
        ("base_url: localhost:11434", "http://"),
        ("api_key: “sk-secret”", "copy it again"),
        ("a: 1\napi_key: 'sk-secret", "line 2"),
        ("- a list", "name: value"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, words):
    (tmp_path / "c.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=words) as raised:
        AgentConfig.load("c.yaml")
    assert "sk-secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sistem: Hi", "sistem"),
        ("system: '{% if %}'", "broken template"),
        ("task: '{{ qestion }}'", "qestion"),
    ],
)
def test_a_bad_prompt_file_is_named(tmp_path, text, words):
    (tmp_path / "p.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=words):
        load_prompt("p.yaml")


def test_keys_in_an_mcp_servers_arguments_are_not_stored():
    args = ["tides.py", "--api-key", "k1", "--token=k2", "db://me:k3@host/x", "--keyword", "tide"]
    config = AgentConfig(tools=[{"command": "python", "args": args}])
    stored = ["tides.py", "--api-key", "***", "--token=***", "db://me:***@host/x", *args[-2:]]
    assert (config.public()["tools"][0]["args"], config.tools[0].args) == (stored, args)


def test_a_token_count_with_a_point_between_its_thousands_is_refused(tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text("token_limit: 100.000\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"token_limit: .*no point"):
        AgentConfig.load("c.yaml")
    assert AgentConfig(token_limit=1e6).token_limit == 1_000_000
    monkeypatch.setenv("GAIA_AGENT_MAX_TOKENS", "32.000")
    with pytest.raises(InputError, match=r"max_tokens: .*no point"):
        AgentConfig.load()


def test_a_misspelt_variable_is_named_once(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("GAIA_AGENT_MAX_STEP", "3")
    monkeypatch.setenv("GAIA_AGENT_COURSE_KEY", "k")
    (tmp_path / ".env").write_text("GAIA_AGENT_APIKEY=sk-secret\nOTHER=1\n", encoding="utf-8")
    AgentConfig(), AgentConfig.load()
    assert [(message.split()[0], message.split()[-1]) for message in caplog.messages] == [
        ("GAIA_AGENT_MAX_STEP", "GAIA_AGENT_MAX_STEPS?"),
        ("GAIA_AGENT_APIKEY", "GAIA_AGENT_API_KEY?"),
    ]
