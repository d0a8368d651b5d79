"""The shapes that the Agents Course's students give their agents."""

import importlib.util
from pathlib import Path

import pytest

from eval.external.host.calling import Caller, Waiter
from eval.external.host.making import make
from tests.eval.external.running import solve, write
from tests.helpers import skip_outside_ci

WITH_PATH = "Q\n\nThe attached file is at: a.txt"


def needs(package):
    if not importlib.util.find_spec(package):
        skip_outside_ci(f"{package} is not installed.")


def arguments(parameters, file):
    names = {}
    exec(f"def f({parameters}): return [locals()]", names)
    return Caller(make(names["f"], Waiter()).agent, Waiter())("Q", "t", file)[0]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("task_id, question", {"task_id": "t", "question": WITH_PATH}),
        ("task_id, text_to_answer", {"task_id": "t", "text_to_answer": WITH_PATH}),
        ("file_name, task_id, /, query", {"file_name": "a.txt", "task_id": "t", "query": "Q"}),
        ("q, verbose=1, *, input_file=None", {"q": "Q", "verbose": 1, "input_file": "a.txt"}),
        ("q, prompt='Be brief'", {"q": WITH_PATH, "prompt": "Be brief"}),
        ("question, path='data'", {"question": WITH_PATH, "path": "data"}),
        ("question='', files=()", {"question": "Q", "files": ["a.txt"]}),
        ("q, taskId, filePath: 'Path'", {"q": "Q", "taskId": "t", "filePath": Path("a.txt")}),
        ("x=''", {"x": WITH_PATH}),
        ("*args, **options", {"args": (WITH_PATH,), "options": {}}),
        ("item: dict", {"item": {"task_id": "t", "question": WITH_PATH, "file_name": "a.txt"}}),
    ],
)
def test_parameters_are_filled_by_name(parameters, expected):
    assert arguments(parameters, "a.txt") == expected


def test_an_object_is_asked_through_the_method_that_takes_a_question():
    class Mine:
        def run(self): ...
        def process(self, question):
            return question

    assert Caller(Mine(), Waiter())("Q", "t", None) == "Q"


@pytest.mark.slow
def test_a_llamaindex_workflow_of_ones_own():
    needs("llama_index")
    from llama_index.core.workflow import StartEvent, StopEvent, Workflow, step

    class Mine(Workflow):
        @step
        async def reply(self, event: StartEvent) -> StopEvent:
            return StopEvent(result=event.query)

    assert Caller(make(Mine, Waiter()).agent, Waiter())("Q", "t", None) == "Q"


def test_a_task_without_a_file():
    given = arguments("question, file, file_name: str, file_path='-'", None)
    assert given == {"question": "Q", "file": None, "file_name": "", "file_path": "-"}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("build", "made once by build(), and called as run(question, task_id)"),
        ("Mine", "Mine takes `tools`, and gets none"),
        ("Mine.respond", "made once by Mine(), and called as respond(task_id, text)"),
    ],
)
def test_it_is_said_how_the_agent_is_made_and_called(caplog, name, said):
    write("mine.py", """
        class Mine:
            def __init__(self, tools=None, model="small"): ...
            def run(self, question, task_id=None): return task_id
            async def respond(self, task_id, text): return task_id
        async def build(provider="local"): return Mine()
    """)  # fmt: skip
    assert solve(f"mine.py:{name}", "Q")[1][0].answer == "t0"
    assert said in caplog.text


def test_a_result_that_is_not_understood_fails_its_task():
    write("mine.py", "class Verdict: ...\ndef answer(question): return Verdict()")
    [result] = solve("mine.py:answer", "Q")[1]
    assert (result.status, "a Verdict" in result.error) == ("error", True)


@pytest.mark.slow
def test_an_agent_beside_the_templates_page_needs_no_login_and_starts_no_page():
    write("app.py", """
        import gradio as gr, psutil
        class BasicAgent:
            def __call__(self, question): return len(psutil.Process().net_connections())
        def hand_in(profile: gr.OAuthProfile | None): return "sent"
        with gr.Blocks() as page:
            gr.LoginButton()
            gr.Button().click(hand_in, outputs=gr.Textbox())
        page.queue().launch(debug=True)
    """)  # fmt: skip
    assert solve("app.py:BasicAgent", "How many?")[1][0].answer == "0"


GRAPH = """
    from pathlib import Path
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    class State(MessagesState):
        input_file: str | None

    def read(path: str) -> str:
        "Read a file."
        return Path(path).read_text()

    def assistant(state):
        messages = state["messages"]
        call = {"name": "read", "args": {"path": state["input_file"]}, "id": "1"}
        if len(messages) == 1:
            reply = AIMessage("", tool_calls=[call])
        else:
            text = f"FINAL ANSWER: {messages[-1].content} {len(messages)}"
            reply = AIMessage([{"type": "reasoning"}, {"type": "text", "text": text}])
        reply.usage_metadata = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
        reply.response_metadata = {"model_name": "scripted"}
        return {"messages": [GenericFakeChatModel(messages=iter([reply])).invoke(messages)]}

    def build_graph(provider="scripted"):
        builder = StateGraph(State).add_node(assistant).add_node("tools", ToolNode([read]))
        builder.add_edge(START, "assistant").add_edge("tools", "assistant")
        builder.add_conditional_edges("assistant", tools_condition)
        return builder.compile(checkpointer=InMemorySaver())
"""


@pytest.mark.slow
def test_a_real_langgraph_graph():
    needs("langgraph")
    write("graph.py", GRAPH)
    write("notes.txt", "Gate")
    _, results = solve("graph.py:build_graph", "Which?", "And now?", file=Path("notes.txt"))
    assert [(result.answer, result.input_tokens) for result in results] == [("Gate 3", 20)] * 2


@pytest.mark.slow
def test_a_graph_with_a_state_of_its_own():
    needs("langgraph")
    from langgraph.graph import START, StateGraph
    from pydantic import BaseModel

    class State(BaseModel):
        question: str
        task_id: str
        file_name: str = "no file"
        final_answer: str = ""

    async def reply(state):
        return {"final_answer": f"{state.question} {state.task_id} {state.file_name}"}

    builder = StateGraph(State).add_node(reply).add_edge(START, "reply")
    for graph in (builder, builder.compile()):
        ask = Caller(graph, Waiter())
        assert [ask("Q", "t", None), ask("Q", "t", "a.txt")] == ["Q t no file", "Q t a.txt"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["agent", "team", "Wrapped"])
def test_a_real_llamaindex_agent(name):
    needs("llama_index")
    write("mine.py", """
        import json, pathlib, re
        from llama_index.core.agent.workflow import AgentWorkflow, ReActAgent
        from llama_index.core.llms import CompletionResponse, MockLLM

        class Scripted(MockLLM):
            def complete(self, prompt, formatted=False, **options):
                seen = re.search("Observation: (Gate.*)", prompt)
                path = re.search("is at: (.+)", prompt)
                action = f"Action: read\\nAction Input: {json.dumps({'path': path[1]})}"
                text = f"Answer: {seen[1]}" if seen else action
                return CompletionResponse(text=f"Thought: I go on.\\n{text}")

        def read(path: str) -> str:
            "Read a file."
            return pathlib.Path(path).read_text()

        agent = ReActAgent(tools=[read], llm=Scripted(), streaming=False)
        team = AgentWorkflow(agents=[agent])

        class Wrapped:
            async def __call__(self, question):
                return await agent.run(question)
    """)  # fmt: skip
    write("notes.txt", "Gate 3")
    _, results = solve(f"mine.py:{name}", "Which?", "And now?", file=Path("notes.txt"))
    assert [(result.answer, result.error) for result in results] == [("Gate 3", None)] * 2
