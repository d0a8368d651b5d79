"""The benchmark's webs can be searched and read. The model is scripted, so no score is checked."""

import subprocess
import sys
from contextlib import closing

import pytest

from eval import load_run
from tests.helpers import ROOT, Provider, code


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "query", "host"),
    [
        ("development", "Skerrow Harbour first stone pier", "www.skerrow-harbour.example"),
        ("second_web", "Ulvenbahn history", "www.ulvenbahn.example"),
    ],
)
def test_look_up_reads_the_web_that_belongs_to_the_questions(tmp_path, part, query, host):
    with closing(Provider()) as model:
        model.script(code(f"final_answer({host!r} in look_up({query!r}))"))
        command = [sys.executable, "-m", "benchmarks.invented_web", part, *model.flags]
        subprocess.run(
            [*command, "--id", "fact-1", "--out", tmp_path / "run"], cwd=ROOT, check=True
        )
    assert list(load_run(tmp_path / "run").to_frame()["raw"]) == ["True"]
