from pathlib import Path

import pytest

from agent.prompts import load_prompt
from tools import InputError


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("line", "base"),
    [
        ("", "full"),
        ("extends:", "full"),
        ("extends: full", "full"),
        ("extends: compact", "compact"),
    ],
)
def test_only_the_keys_in_the_file_differ_from_the_prompt_that_it_extends(line, base):
    prompt = load_prompt(write("p.yaml", f"{line}\nsystem: Be brief."))
    assert prompt == load_prompt(base).model_copy(update={"system": "Be brief."})


def test_a_file_extends_another_that_it_names_from_its_own_folder():
    write("mine/base.yaml", "extends: compact\nsystem: Base.\nno_code: Write code.")
    prompt = load_prompt(write("mine/p.yaml", "extends: base.yaml\nsystem: Mine."))
    changes = {"system": "Mine.", "no_code": "Write code."}
    assert prompt == load_prompt("compact").model_copy(update=changes)


@pytest.mark.parametrize(
    ("base", "words"),
    [("compcat", "no such file"), ("p.yaml", "extends itself"), ("other.yaml", "extends itself")],
)
def test_a_wrong_extends_is_named(base, words):
    write("other.yaml", "extends: p.yaml")
    with pytest.raises(InputError, match=words):
        load_prompt(write("p.yaml", f"extends: {base}"))
