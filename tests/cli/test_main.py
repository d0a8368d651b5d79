import json
import sys

import pytest

from tests.helpers import cli, final, refusal, start


def test_ask_prints_only_the_answer_on_stdout(provider, tmp_path):
    (tmp_path / "note.txt").write_text("富士山", encoding="utf-8")
    provider.script(final("read_file('note.txt')"))
    done = cli("ask", "Which mountain?", "--file", "note.txt", *provider.flags)
    assert (done.returncode, done.stdout) == (0, "富士山\n")
    assert "Model: test" in done.stderr
    assert "Step 1" in done.stderr


def test_ask_as_json(provider):
    assert json.loads(cli("ask", "Six sevens?", "--json", *provider.flags).stdout)["answer"] == "42"


def test_a_failed_ask_prints_no_answer(provider):
    provider.script(refusal(401, "Bad key"))
    done = cli("ask", "What?", *provider.flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("Set GAIA_AGENT_API_KEY to a valid key.\n")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["ask", "What?", "--file", "missing.csv"], "missing.csv"),
        (["ask", "What?", "--config", "missing.yaml"], "missing.yaml"),
        (["eval", "missing"], "no file or folder missing"),
        (["report", "."], "not a run folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(args, words):
    done = cli(*args)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


HELP_OF_EVERY_COMMAND = """
from contextlib import suppress
from cli import main, parser
from cli.commands import course
for command in [*parser.COMMANDS, *(f"course {name}" for name in course.COMMANDS)]:
    with suppress(SystemExit):
        main.main([*command.split(), "--help"])
"""


@pytest.mark.parametrize(
    "args",
    [
        ["-m", "cli", "--help"],
        ["-c", "import tools"],
        ["-m", "cli", "report", "."],
        ["-c", HELP_OF_EVERY_COMMAND],
    ],
    ids=["help", "tools", "report", "each-help"],
)
def test_light_commands_load_nothing_heavy(args):
    assert imported_by(*args).isdisjoint({"smolagents", "gradio", "pandas", "xllamacpp"})


def test_a_question_with_no_file_loads_no_library_for_files(provider):
    loaded = imported_by("-m", "cli", "ask", "Six sevens?", *provider.flags)
    assert "Step 1" in loaded
    assert loaded.isdisjoint({"numpy", "pi_heif", "huggingface_hub.inference._client"})


def imported_by(*args):
    with start(*args, command=[sys.executable, "-X", "importtime"]) as process:
        loaded = {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}
    assert "tools" in loaded
    assert not any(line.startswith("Traceback") for line in loaded)
    return loaded


@pytest.mark.slow
def test_a_reader_that_leaves_early_gets_no_traceback(provider):
    with start("ask", "Six sevens?", *provider.flags) as process:
        process.stdout.close()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 1
