"""What a Space's visitor may not do, without a browser."""

import re
import threading

import gradio as gr
import pytest
from pydantic import SecretStr

from agent import AgentConfig
from agent.models.remote.providers import PROVIDERS
from agent.models.remote.server import HOSTED_DEFAULT, HubModel, hub_token
from eval.course.student.client import CourseClient
from tests.helpers import eventually
from tests.ui.sign_in import account
from tools import InputError
from ui.jobs import MAX_GUEST_JOBS, Jobs
from ui.markup import render
from ui.model_boxes import ModelBoxes
from ui.model_choice import ModelChoice
from ui.site import SHARED_SETTINGS, Site
from ui.tabs.ask import AskTab
from ui.tabs.extract import ExtractTab


@pytest.fixture
def site(monkeypatch):
    secrets = ["HF_TOKEN", "GAIA_AGENT_API_KEY", "SERPER_API_KEY", "TAVILY_API_KEY"]
    secrets += [provider.key_setting.upper() for provider in PROVIDERS.values()]
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9/owners")
    for name in secrets:
        monkeypatch.setenv(name, "hf_owners")
    monkeypatch.setenv("GAIA_AGENT_BASE_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("GAIA_AGENT_ALLOW_PRIVATE_HOSTS", "true")
    monkeypatch.setattr("ui.site.sandbox_level", lambda: "full")
    config = AgentConfig(model="org/on-my-server", max_steps=3)
    return Site(config, CourseClient("http://127.0.0.1:9", "owners-key"), "Olga/agent")


def signed_in(site, name):
    return site.visitor(gr.OAuthProfile(account(name)), gr.OAuthToken(f"hf_{name}", "", 0))


def test_a_guest_gets_none_of_the_owners_secrets_addresses_or_tools(site):
    guest = signed_in(site, "ada")
    config = guest.config_to_run(ModelChoice())
    assert (config.model, config.max_steps, hub_token(config)) == (HOSTED_DEFAULT, 3, "hf_ada")
    for name, field in AgentConfig.model_fields.items():
        if name not in {*SHARED_SETTINGS, "model", "hf_token", "web_cache"}:
            assert getattr(config, name) == field.get_default(call_default_factory=True), name
    assert "hf_owners" not in [
        value.get_secret_value() for _, value in config if isinstance(value, SecretStr)
    ]
    assert site.client_for(guest, "").key == ""
    assert config.web_cache not in (site.config.web_cache, signed_in(site, "bo").config.web_cache)
    assert AgentConfig.model_fields.keys() >= SHARED_SETTINGS


def test_the_owner_is_the_spaces_account_or_whoever_made_it(site, monkeypatch):
    monkeypatch.setenv("SPACE_CREATOR_USER_ID", "id-maker")
    for name in ("olga", "maker"):
        assert (
            hub_token(signed_in(site, name).config_to_run(ModelChoice(model="local")))
            == "hf_owners"
        )
    # An API call can bring a token, but only a sign-in brings a profile.
    assert not site.visitor(None, gr.OAuthToken("hf_olga", "", 0)).signed_in


@pytest.mark.parametrize(
    "model",
    [
        "local",
        "local:org/name",
        "local:/tmp/a.gguf",
        "http://127.0.0.1:9",
        "../a",
        "/a/b",
        "anthropic:m",
        "openrouter:org/name",
    ],
)
def test_a_guest_cannot_name_a_path_or_an_address_as_the_model(site, model):
    guest = signed_in(site, "ada")
    assert guest.config_to_run(ModelChoice(model="org/name:fast")).model == "org/name:fast"
    with pytest.raises(InputError, match="org/name"):
        guest.config_to_run(ModelChoice(model=model))


def test_a_guest_who_fills_the_hidden_boxes_sends_no_key_and_learns_no_address(site):
    with gr.Blocks(analytics_enabled=False) as page:
        boxes = ModelBoxes(page, site)
    choice = boxes.read("Anthropic", "", "http://127.0.0.1:8", "guests-key")
    config = signed_in(site, "ada").config_to_run(choice)
    assert (config.model, config.secrets()) == (HOSTED_DEFAULT, ["hf_ada"])
    told = [boxes._fit("Anthropic", "", ""), boxes._restore(["Anthropic", "", ""])]
    assert not re.search("owners|ANTHROPIC", str(told))


def test_with_a_weak_sandbox_only_the_owner_may_run(site, monkeypatch):
    monkeypatch.setattr("ui.site.sandbox_level", lambda: "partial")
    assert signed_in(site, "olga").config_to_run(ModelChoice()).model == "org/on-my-server"
    with pytest.raises(InputError, match="only its owner"):
        signed_in(site, "ada").config_to_run(ModelChoice())


def test_guests_jobs_are_limited_and_do_not_shut_the_owner_out(site):
    jobs, release = Jobs(), threading.Event()

    def start(name, tab="Course"):
        jobs.start(signed_in(site, name), tab, lambda job: release.wait(60))

    for number in range(MAX_GUEST_JOBS):
        start(f"guest{number}")
    for name, tab, reason in [
        ("guest0", "Course", "already running"),
        ("guest0", "Ask", "another tab"),
        ("late", "Course", "busy"),
    ]:
        with pytest.raises(InputError, match=reason):
            start(name, tab)
    start("olga")
    release.set()
    eventually(lambda: not jobs.latest(signed_in(site, "guest0"), "Course").running)
    start("late")


def test_on_a_space_a_refused_token_is_mended_by_signing_in(monkeypatch):
    assert "the API key box" in render("parts", "notice", "failed", HubModel.key_advice)
    monkeypatch.setenv("SYSTEM", "spaces")
    monkeypatch.setenv("SPACE_ID", "olga/agent")
    assert "sign in again" in render("parts", "notice", "failed", HubModel.key_advice)


def test_too_many_pdfs_or_too_long_a_question_start_no_job(site):
    guest, jobs = signed_in(site, "ada"), Jobs()
    with gr.Blocks(analytics_enabled=False) as page:
        boxes = ModelBoxes(page, site)
        ask, extract = (tab(page, site, jobs, boxes) for tab in (AskTab, ExtractTab))
    with pytest.raises(InputError, match="The limit is 10"):
        extract.extract(guest, ["report.pdf"] * 11, "ja")
    with pytest.raises(InputError, match="over 20,000 characters"):
        ask.ask(guest, "?" * 20_001, None, ModelChoice())
    assert not (ask.job(guest).subject or extract.job(guest).subject)
