"""The packages that the prompt names work in the sandbox, and their values make good answers."""

import re
import site

import pytest

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tools.sandbox.confine import sandbox_level
from tools.sandbox.executor import CodeError
from tools.sandbox.packages import installed_packages


def test_each_package_in_the_prompt_can_be_imported(sandbox):
    model = Scripted(final("1 + 1"))
    GaiaAgent(model=model)("What is one and one?")
    listed = re.search(r"these packages: (.*?)\. ", model.calls[0][0])[1].split(", ")
    modules = [re.findall(r"\w+", name)[-1] for name in listed]
    assert {"pandas", "scipy", "sympy", "networkx", "PIL", "Bio", "chess"} <= set(modules)
    assert sandbox(timeout=110)(f"import {', '.join(modules)}").logs == ""


def test_only_what_the_sandbox_can_import_is_listed(tmp_path, monkeypatch):
    for file in ("site/rdkit/__init__.py", "site/astropy/left.txt", "elsewhere/pint.py"):
        (tmp_path / file).parent.mkdir(parents=True)
        (tmp_path / file).write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(tmp_path / "site")])
    monkeypatch.setattr(site, "ENABLE_USER_SITE", False)
    assert installed_packages.__wrapped__() == ("rdkit",)


def test_their_values_become_plain_answers(sandbox):
    run = sandbox(echo=lambda value: value)
    run("import chess, networkx as nx, scipy.optimize, sympy as sp\nfrom Bio.Seq import Seq")
    expected = {
        "scipy.optimize.linprog([1], bounds=(2, 3)).x": [2.0],
        "sp.solve(sp.Symbol('x') ** 2 - 4)": [-2, 2],
        "[sp.Float(2.5), sp.sqrt(2).evalf(5), echo(sp.Float(0.1))]": [2.5, 1.4142, 0.1],
        "[sp.Rational(1, 3), sp.sqrt(8), sp.pi > 3]": ["1/3", "2*sqrt(2)", True],
        "sp.eye(2)": [[1, 0], [0, 1]],
        "nx.path_graph('abc').nodes": ["a", "b", "c"],
        "Seq('ATGGCC').translate()": "MA",
        "chess.Board().parse_san('Nf3')": "g1f3",
    }
    found = {source: run(f"final_answer({source})").output for source in expected}
    assert repr(found) == repr(expected)


def test_a_missing_package_is_not_to_be_installed(sandbox):
    with pytest.raises(CodeError, match="cannot be installed"):
        sandbox()("import no_such_package")


@pytest.mark.parametrize("call", ["requests.get", "urllib.request.urlopen", "pandas.read_csv"])
def test_code_that_fetches_by_itself_is_told_of_visit_page(sandbox, provider, call):
    if sandbox_level() not in ("full", "macos"):
        pytest.skip("This sandbox cannot block the network.")
    with pytest.raises(CodeError, match=r"Call visit_page\(url\)"):
        sandbox(visit_page=str)(f"import {call.rpartition('.')[0]}\n{call}({provider.url!r})")
