"""`--model human`, through the real command line."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import COMMAND, ROOT, cli, code, final, start, write_tasks

QUESTION = "What is six times seven?"
HUMAN = ["--model", "human"]


def play(replies, *args):
    with start(*args, *HUMAN, stdin=subprocess.PIPE) as process:
        stdout, stderr = process.communicate(replies, timeout=100)
    return process.returncode, stdout, stderr


def until_asked(process):
    lines = []
    for line in process.stderr:
        lines.append(line)
        if line.startswith("===== Your reply"):
            return "".join(lines)
    raise AssertionError("".join(lines))


@pytest.mark.slow
def test_the_prompt_is_what_a_server_gets_as_text(provider, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_ACTIONS", "text")
    replies = [f"First a look.\n\n{code('x = 6 * 7; print(x + 1000)')}", final("x")]
    provider.script(*replies)
    cli("ask", QUESTION, *provider.flags)
    status, stdout, shown = play("\n".join(replies), "ask", QUESTION)
    assert (status, stdout) == (0, "42\n")
    for entry in provider.requests[-1]["messages"]:
        assert shown.count(f"----- {entry['role']}\n{entry['content']}\n") == 1


@pytest.mark.slow
def test_a_full_stop_ends_a_reply_and_windows_line_ends_do_no_harm(tmp_path):
    replies = f"\ufeff{code('print(42)')}\n.\n\nFINAL ANSWER: 42\n.\nNever read"
    status, stdout, _ = play(replies.replace("\n", "\r\n"), "ask", QUESTION, "--json")
    assert (status, json.loads(stdout)["answer"]) == (0, "42")
    assert len(json.loads(stdout)["steps"]) == 2


@pytest.mark.slow
def test_the_end_of_the_input_pauses_a_run(tmp_path):
    tasks = write_tasks(tmp_path / "tasks.jsonl", 3)
    status, stdout, stderr = play(final("1 + 1"), "eval", tasks, "--json")
    assert (status, json.loads(stdout)["pending"]) == (1, 2)
    assert "The input ended" in stderr


@pytest.mark.slow
def test_a_picture_is_a_file_to_open():
    Image.new("RGB", (60, 40), "red").save("red.png")
    with start("ask", "Colour?", "--file", "red.png", *HUMAN, stdin=subprocess.PIPE) as process:
        path = Path(re.search(r"\[Picture: (.+)\]", until_asked(process))[1])
        with Image.open(path) as shown:
            assert shown.getpixel((5, 5)) == (255, 0, 0)
        process.communicate("", timeout=100)
    assert not path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal and SIGINT.")
def test_no_progress_bar_is_drawn_over_the_reply_and_ctrl_c_stops(tmp_path):
    import pty

    ours, theirs = pty.openpty()
    command = [*COMMAND, "eval", write_tasks(tmp_path / "tasks.jsonl", 1), *HUMAN]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stderr=theirs, env=environment) as process:
        shown = b""
        while b"===== Your reply" not in shown:
            shown += os.read(ours, 65536)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
    os.close(ours), os.close(theirs)
    assert b"\x1b[" not in shown
