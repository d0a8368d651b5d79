"""Put a question to a function, or to an agent of smolagents, LangGraph or LlamaIndex."""

from __future__ import annotations

import asyncio
import dataclasses
import importlib
import inspect
import re
import uuid
from collections.abc import Callable, Iterable
from inspect import Parameter
from pathlib import Path
from typing import Any

from .answers import answer_in

QUESTION_NAMES = (
    "question", "question_text", "user_question", "query", "user_query", "input", "user_input",
    "task", "prompt", "text", "message", "user_msg",
)  # fmt: skip
_QUESTION_KEY = re.compile(r"(?i)\w*(question|query|request)")
_ID_NAME = re.compile(r"(?i)(\w*(task|question)_?)?id")
_FILE_NAME = re.compile(
    r"(?i)((task|input|attached|local|downloaded)_?)?(file|attachment)(_?path|_?name)?s?"
    r"|(image_)?path"
)
# An object that cannot be called is asked through the first of these methods that it has.
_METHODS = ("answer_question", "answer", "ask", "solve", "run", "invoke", "chat", "query")
_LIBRARIES = ("smolagents.", "agent.gaia_agent", "langgraph.", "llama_index.", "workflows.")


def is_a(kind: type, name: str) -> bool:
    """Like `issubclass`, but by name, because the class's package may not be installed here."""
    return any(
        base.__name__ == name and base.__module__.startswith(_LIBRARIES) for base in kind.__mro__
    )


class Waiter:
    """Awaits results in one loop, since an async client is tied to its first loop."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None

    def __call__(self, result: Any) -> Any:
        while inspect.isawaitable(result):
            self._loop = self._loop or asyncio.new_event_loop()
            result = self._loop.run_until_complete(result)
        return result


class Caller:
    """Fills the agent's parameters by their names, and takes the answer out of its result."""

    def __init__(self, agent: Any, wait: Waiter, method: str | None = None) -> None:
        function = getattr(agent, method) if method else function_of(agent)
        if not function:
            raise TypeError(
                f"it is a {type(agent).__name__}, which cannot be called with a question. Name a "
                "function, a class with __call__, a method such as NAME.respond, or an agent of "
                "smolagents, LangGraph or LlamaIndex."
            )
        self._function, self._wait = function, wait
        self._signature = inspect.signature(function)
        self._question, self._ids, self._files = _roles(self._signature)
        self._variables: list[tuple[dict[str, Any], dict[str, Any]]] = []
        if is_a(type(agent), "MultiStepAgent") and not is_a(type(agent), "GaiaAgent"):
            # `run` resets the steps between questions, but not the code's variables, so save them.
            owners = (agent, getattr(agent, "python_executor", None))
            states = (getattr(owner, "state", None) for owner in owners)
            self._variables = [(state, dict(state)) for state in states if isinstance(state, dict)]

    def __str__(self) -> str:
        filled = (self._question, *self._ids, *self._files)
        names = [name for name, given in self._signature.parameters.items() if given in filled]
        name = getattr(self._function, "__name__", "__call__")
        where = "" if self._files else ", with an attachment's path at the end of the question"
        return f"{name}({', '.join(names)}){where}"

    def __call__(self, question: str, task_id: str | None, file: str | None) -> Any:
        for state, at_first in self._variables:
            state.clear()
            state.update(at_first)
        if file and not self._files:
            question += f"\n\nThe attached file is at: {file}"
        values: dict[str, Any] = {parameter.name: task_id for parameter in self._ids}
        values[self._question.name] = _question_for(self._question, question, task_id, file)
        for parameter in self._files:
            if file or parameter.default is parameter.empty:
                values[parameter.name] = _file_for(parameter, file)
        bound = self._signature.bind_partial()
        bound.arguments.update(values)
        result = self._wait(self._function(*bound.args, **bound.kwargs))
        if is_a(type(result), "RunResult"):
            return result.output
        # What a model gave to `final_answer` is the answer itself, whatever its type.
        is_raw = getattr(self._function, "__module__", "") == "smolagents.agents"
        return result if is_raw or is_ours(result) else answer_in(result)


def is_ours(result: Any) -> bool:
    """Whether it is the `Answer` of a `GaiaAgent`."""
    return type(result).__module__ == "agent.core.answer"


def function_of(agent: Any) -> Callable[..., Any] | None:
    """Return what asks `agent` a question, or None if it is not an agent."""
    kind = type(agent)
    if is_a(kind, "GaiaAgent") and kind.__call__.__module__ == "agent.gaia_agent":
        return agent.answer  # type: ignore[no-any-return]
    # smolagents' `__call__` would reword the question as a task from a manager agent.
    if is_a(kind, "MultiStepAgent") and kind.__call__.__module__.startswith("smolagents."):
        return agent.run  # type: ignore[no-any-return]
    if is_a(kind, "StateGraph"):
        return _graph_function(agent.compile())
    if is_a(kind, "Pregel"):
        return _graph_function(agent)
    if is_a(kind, "BaseWorkflowAgent") or is_a(kind, "AgentWorkflow"):

        async def run(user_msg: str) -> Any:  # LlamaIndex's `run` needs a running loop.
            return await agent.run(user_msg=user_msg)

        return run
    if is_a(kind, "Workflow") and kind.run.__module__.startswith(_LIBRARIES):

        async def start(question: str) -> Any:  # Its first step may read any of these names.
            return await agent.run(**dict.fromkeys(QUESTION_NAMES, question))

        return start
    return agent if callable(agent) else _method_of(agent)


def _method_of(agent: Any) -> Callable[..., Any] | None:
    """A method with a usual name, or else the only one that takes a `question`."""
    for name in _METHODS:
        if callable(method := getattr(agent, name, None)) and inspect.signature(method).parameters:
            return method  # type: ignore[no-any-return]
    names = [
        name
        for name, function in inspect.getmembers(type(agent), inspect.isfunction)
        if not name.startswith("_") and "question" in inspect.signature(function).parameters
    ]
    return getattr(agent, names[0]) if len(names) == 1 else None


def _graph_function(graph: Any) -> Callable[..., Any]:
    """Return a function whose parameters are the keys of a LangGraph state that we can fill."""
    builder = getattr(graph, "builder", None)
    schema = getattr(builder, "input_schema", None) or getattr(builder, "input", None)
    if dataclasses.is_dataclass(schema) or hasattr(schema, "model_fields"):
        keys = dict(inspect.signature(schema).parameters)  # type: ignore[arg-type]
    else:  # A TypedDict. With no keys declared, any may be given.
        names = getattr(schema, "__annotations__", None) or ["messages"]
        keys = {name: Parameter(name, Parameter.KEYWORD_ONLY) for name in names}
    asked = [name for name in QUESTION_NAMES if name in keys][:1]
    asked += ["messages"] if "messages" in keys else []
    asked = asked or [name for name in keys if _QUESTION_KEY.fullmatch(name)][:1]
    if not asked:
        raise TypeError(f"its state has {', '.join(keys)}, and neither `messages` nor `question`.")
    # Questions share no memory, and a checkpointer may not support `ainvoke`.
    graph = graph.copy({"checkpointer": None})
    human = importlib.import_module("langchain_core.messages").HumanMessage

    def ainvoke(**state: Any) -> Any:
        question = state[asked[0]]
        state |= {name: [human(question)] if name == "messages" else question for name in asked}
        return graph.ainvoke(state, {"configurable": {"thread_id": str(uuid.uuid4())}})

    others = [keys[name] for name in keys if _ID_NAME.fullmatch(name) or _FILE_NAME.fullmatch(name)]
    parameters = [Parameter(asked[0], Parameter.KEYWORD_ONLY)]
    parameters += [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in others]
    vars(ainvoke)["__signature__"] = inspect.Signature(parameters)
    return ainvoke


def _roles(signature: inspect.Signature) -> tuple[Parameter, list[Parameter], list[Parameter]]:
    """Return the parameter for the question, those for the task's id, and those for its file."""
    parameters = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    ids = [p for p in parameters if _ID_NAME.fullmatch(p.name)]
    files = [p for p in parameters if _FILE_NAME.fullmatch(p.name) and not _is_a_setting(p)]
    others = [p for p in parameters if p not in ids and p not in files]
    named = [p for p in others if p.name in QUESTION_NAMES]
    choices = [*_required(named), *_required(others), *named, *others]
    if not choices or _required(p for p in others if p is not choices[0]):
        raise TypeError(
            f"it takes {signature}, and must take the question, "
            "and at most `task_id` and `file` too."
        )
    return choices[0], ids, files


def _required(parameters: Iterable[Parameter]) -> list[Parameter]:
    return [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_POSITIONAL]


def _is_a_setting(parameter: Parameter) -> bool:
    """Whether it is like `path="data/"`, which an attachment must not replace."""
    has_value = parameter.default is not parameter.empty and bool(parameter.default)
    return has_value and not parameter.name.startswith("file")


def _question_for(
    parameter: Parameter, question: str, task_id: str | None, file: str | None
) -> Any:
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return (question,)
    if re.match(r"(<class '|typing\.)?dict\b", str(parameter.annotation), re.IGNORECASE):
        # The keys that the course's service gives a question.
        return {"task_id": task_id, "question": question, "file_name": file or ""}
    return question


def _file_for(parameter: Parameter, file: str | None) -> Any:
    kinds = re.findall(r"\b(?:Path|str)\b", str(parameter.annotation))
    path = Path(file) if file and kinds == ["Path"] else file
    if parameter.name.endswith("s"):
        return [path] if path else []
    return path or ("" if parameter.annotation in (str, "str") else None)
