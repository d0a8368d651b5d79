"""OpenInference's own instrumentor gives our agent the spans that it gives a stock one."""

import json

import pytest
from openinference.instrumentation.smolagents import SmolagentsInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from smolagents import CodeAgent, InferenceClientModel, tool

from agent import AgentConfig, GaiaAgent
from tests.helpers import Http, code, completion, final

REPLIES = code("print(double(21))"), code("1 / 0"), final("double(21)")


@tool
def double(number: int) -> int:
    """Doubles a number.

    Args:
        number: The number.
    """
    return 2 * number


@pytest.fixture
def take_spans():
    exporter, tracing = InMemorySpanExporter(), TracerProvider()
    tracing.add_span_processor(SimpleSpanProcessor(exporter))
    SmolagentsInstrumentor().instrument(tracer_provider=tracing)

    def take():
        spans = sorted(exporter.get_finished_spans(), key=lambda span: span.start_time)
        exporter.clear()
        return spans

    yield take
    SmolagentsInstrumentor().uninstrument()


def shape(spans):
    """Each span's kind, its tool, whether it failed, and the place of its parent."""
    ids = [span.context.span_id for span in spans]
    return [
        (
            span.attributes["openinference.span.kind"],
            span.attributes.get("tool.name"),
            span.status.is_ok,
            span.parent and ids.index(span.parent.span_id),
        )
        for span in spans
    ]


@pytest.mark.parametrize("whose_model", ["ours", "smolagents'"])
def test_the_spans_are_those_of_a_stock_agent(provider, take_spans, whose_model):
    replies = [Http(body=completion(reply)) for reply in REPLIES]
    provider.script(*replies, *replies)
    model = InferenceClientModel(provider.url, api_key="none")
    CodeAgent([double], model, code_block_tags="markdown", verbosity_level=-1).run("How many?")
    stock = take_spans()
    config = AgentConfig(model="test", base_url=provider.url, api_key="a-secret-key")
    agent = GaiaAgent(config, model=None if whose_model == "ours" else model, tools=[double])
    assert agent("How many?") == "42"
    ours = take_spans()
    assert shape(ours) == shape(stock)
    assert len(ours) == 10
    run, step, call, *_ = (span.attributes for span in ours)
    assert (ours[1].name, step["output.value"].strip()) == ("Step 1", "42")
    assert (run["llm.token_count.prompt"], call["llm.token_count.prompt"]) == (30, 10)
    assert "double(21)" in call["output.value"]
    assert "a-secret-key" not in json.dumps([dict(span.attributes) for span in ours])


def test_a_built_in_tool_has_one_span_and_nothing_is_traced_afterwards(provider, take_spans):
    provider.script(code("open('a.txt', 'w').write('42')\nread_file('a.txt')"), final("6 * 7"))
    agent = GaiaAgent(AgentConfig(model="test", base_url=provider.url))
    agent("How many?")
    assert [name for _, name, _, _ in shape(take_spans()) if name] == ["read_file", "final_answer"]
    SmolagentsInstrumentor().uninstrument()
    agent("How many?")
    assert take_spans() == []
