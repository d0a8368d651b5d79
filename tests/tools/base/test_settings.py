from pathlib import Path

import pytest
from pydantic import TypeAdapter

from agent import AgentConfig
from tests.helpers import ROOT
from tools import InputError
from tools.base.settings import package_data, read_settings, read_yaml


def saved(text):
    Path("a.yaml").write_text(text, encoding="utf-8")
    return Path("a.yaml")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("010", 10),
        ("1:30", "1:30"),
        ("no", "no"),
        ("1e-3", 0.001),
        ("false", False),
        ("2025-13-45", "2025-13-45"),
        ("=", "="),
        ("{1.10: a, 1.1: b, true: c}", {"1.10": "a", "1.1": "b", "true": "c"}),
    ],
)
def test_values_follow_version_1_2(written, value):
    assert read_settings(saved(f"a: {written}")) == {"a": value}


def test_a_shape_gets_numbers_as_they_are_written():
    assert read_yaml(saved("[1.50, 007]"), TypeAdapter(list[str])) == ["1.50", "007"]


def test_words_for_on_and_off_still_set_a_switch():
    config = AgentConfig.load(saved("browser: off\nvision: no\npostprocess: Off\nleak_guard: yes"))
    assert (config.browser, config.vision) == ("off", False)
    assert (config.postprocess, config.leak_guard) == (False, True)


def test_a_merged_key_may_be_set_again():
    settings = read_settings(saved("a: &usual {x: 1, y: 2}\nb: {<<: *usual, x: 3}"))
    assert settings["b"] == {"x": 3, "y": 2}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "api_key: made-up\nvotes: 1\napi_key: made-up",
            "line 3: api_key is already set on line 1",
        ),
        ("a: &a {x: 1}\nb:\n  <<: *a\n  y: 1\n  'y': 2", "line 5: y is already set on line 4"),
        ("tools:\n- {url: a, url: b}", "url is already set"),
        ("api_key: 'made-up", "is not valid YAML"),
        ("api_key: !!int made-up", "is not valid YAML"),
        ("a: 1\n---\nb: 2", "line 2, is not valid YAML"),
        ("task: {{ question }}", "in quotes"),
        ("a: \x01", "is not valid YAML"),
    ],
)
def test_a_fault_is_named_and_no_value_is_shown(text, words):
    with pytest.raises(InputError, match=words) as raised:
        read_settings(saved(text))
    assert "made-up" not in str(raised.value)


def test_the_packages_own_files_mean_the_same_in_both_versions():
    from ruamel.yaml import YAML

    for folder in ("agent", "eval", "tools", "ui"):
        for path in (ROOT / folder).rglob("*.yaml"):
            assert YAML(typ="safe").load(path) == package_data(str(path), path.name), path
