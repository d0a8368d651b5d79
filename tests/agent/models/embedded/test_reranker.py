"""The model that ranks passages by meaning. Only CI downloads it by itself."""

import os

import pytest
from huggingface_hub import try_to_load_from_cache

from agent import AgentConfig, GaiaAgent
from agent.models.embedded.reranker import REPO, Reranker
from tests.internet import html

FILLER = "".join(f"<p>Traders in the village sold {n} fish by the water.</p>" for n in range(150))
FACT = "Households left Sallow, and by 1953 the lake had closed over their roofs."
PAGE = html(f"{FILLER}<p>{FACT}</p>", "<title>Yarrow Reservoir</title>")


@pytest.fixture(scope="module")
def reranker():
    if not (os.environ.get("CI") or try_to_load_from_cache(REPO, "model.safetensors")):
        pytest.skip(f"{REPO} is not downloaded. Set CI=1 to download it.")
    return Reranker()


@pytest.fixture
def embedded(tmp_path):
    """The file is loaded only by a request, and these tests make none."""
    (tmp_path / "model.gguf").write_bytes(b"GGUF")
    return lambda tier: GaiaAgent(AgentConfig(model="local:model.gguf", tier=tier))


@pytest.mark.slow
def test_the_scores_are_those_of_the_model_card(reranker):
    population = (
        "Berlin had a population of 3,520,031 registered inhabitants "
        "in an area of 891.82 square kilometers."
    )
    passages = [population, "Berlin is well known for its museums."]
    scores = reranker("How many people live in Berlin?", passages)
    assert scores == pytest.approx([8.607, -4.320], abs=0.01)
    assert max(reranker("word " * 999, ["", "word " * 999, "\ud800"])) < 12


@pytest.mark.slow
def test_a_small_embedded_model_is_shown_a_fact_in_other_words(reranker, internet, embedded):
    internet.serve("a.example/", PAGE)
    query = "https://a.example/ Yarrow Reservoir flooded homes year"
    with embedded("small") as small, embedded("tiny") as tiny:
        assert small.tools["look_up"](query).splitlines()[1] == f"- {FACT}"
        assert FACT not in tiny.tools["look_up"](query)


@pytest.mark.slow
def test_a_page_on_a_subject_with_a_similar_name_comes_later(reranker, internet, embedded):
    internet.serve("a.example/", PAGE)
    other = html("<p>Its homes were flooded in the year 1890.</p>", "<title>Tarn Reservoir</title>")
    internet.serve("b.example/", other)
    query = "https://b.example/ https://a.example/ Yarrow Reservoir flooded homes year"
    with embedded("small") as agent:
        assert agent.tools["look_up"](query).splitlines()[1] == f"- {FACT}"


def test_words_alone_rank_if_the_hub_refuses_it(hub, empty_hub_cache, internet, embedded, caplog):
    internet.serve("a.example/", PAGE)
    with embedded("small") as agent:
        assert FACT in agent.tools["look_up"]("https://a.example/ households roofs")
    assert f"The Hub refused {REPO}" in caplog.text
