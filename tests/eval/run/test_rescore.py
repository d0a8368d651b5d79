import json

from cli.main import main
from eval.report.summary import summarise
from eval.store.run_folder import read_run
from tests.eval.made_up import case, make_run

SURNAME = "What is the surname of the author?"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json*")}


def test_raw_answers_get_todays_rules_in_a_new_folder(tmp_path, capsys, provider, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_MODEL", "test")
    monkeypatch.setenv("GAIA_AGENT_BASE_URL", provider.url)
    old = make_run(
        tmp_path / "run",
        case("a, b", "['a', 'b']", raw=["a", "b"], steps=[{"code": "final_answer(x)"}]),
        case("No", "False", raw=False, question="Is it even?"),
        case("oak", "I could not find the answer."),
        case("oak", None, error="failed"),
        case("oak", None),
        variant="raw",
        fingerprint={"postprocess": False},
    )
    before = files(old.folder)
    assert main(["rescore", "run", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    counts = [summary[key] for key in ("correct", "no_answer", "errors", "pending", "input_tokens")]
    assert (counts, summary["changed"]) == ([2, 1, 1, 1, 3600], ["t1", "t2", "t3"])
    new = read_run(tmp_path / "run-rescored")
    assert new.steps(new.results["t1"]) == [{"code": "final_answer(x)"}]
    assert (files(old.folder), provider.requests) == (before, [])

    assert main(["rescore", "run"]) == 0
    assert "run-rescored-2 against raw" in capsys.readouterr().out
    assert main(["rescore", "run", "--out", "run"]) == 2


def test_a_stored_format_pass_is_kept_if_todays_check_allows_it(tmp_path):
    draft = {"question": SURNAME, "raw": "Ada Quill", "stripped": "Ada Quill"}
    make_run(
        tmp_path / "run",
        case("Quill", "Quill", formatted="Quill", **draft),
        case("Quill", "Stone", formatted="Stone", **draft),
    )
    main(["rescore", "run", "--out", "new"])
    first, second = read_run(tmp_path / "new").attempts
    assert (first.formatted, second.formatted) == ("Quill", "Ada Quill")


def test_a_named_model_does_the_format_pass(tmp_path, provider):
    provider.script("Quill")
    make_run(tmp_path / "run", case("Quill", "Ada Quill", question=SURNAME))
    main(["rescore", "run", "--out", "new", *provider.flags])
    [result] = read_run(tmp_path / "new").attempts
    assert (result.answer, result.input_tokens, len(provider.requests)) == ("Quill", 910, 1)


def test_the_named_models_tokens_cost_its_own_prices(tmp_path, provider, monkeypatch):
    provider.script("Quill")
    prices = {"input": 1, "output": 1}
    make_run(tmp_path / "run", case("Quill", "Ada Quill", question=SURNAME), prices=prices)
    for name in ("INPUT", "OUTPUT"):
        monkeypatch.setenv(f"GAIA_AGENT_{name}_PRICE", "100")
    main(["rescore", "run", "--out", "new", *provider.flags])
    assert round(summarise(read_run(tmp_path / "new"))["cost"] * 1e6) == 1000 + 12 * 100
