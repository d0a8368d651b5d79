"""Check each result against its trace and its model calls.

This finds a folder whose files were damaged, or edited in one place and not in the others. It
cannot prove that a run is honest, because whoever holds the folder can rewrite all of it.
"""

import ast
import json
from collections.abc import Iterator
from typing import Any

from agent.core.tool_calls import tool_call
from agent.models.base.replies import parse_reply
from eval.report.causes import has_content
from eval.store.calls import StoredCalls
from eval.store.result import Result
from eval.store.run_folder import COPIED
from eval.store.stored_run import Run, StoredTask
from tools.base.record import Call

Step = dict[str, Any]
FINDINGS = {
    "no_trace": "The trace is missing or damaged",
    "no_steps": "The answer has no steps behind it",
    "result_differs": "The result disagrees with its trace",
    "calls_missing": "Model calls are missing from the log, or were changed",
    "steps_differ": "A step disagrees with the model's reply",
    "calls_unused": "The log holds model calls of a try that has no result",
}


def audit(run: Run) -> dict[str, list[str]]:
    """For each key of `FINDINGS` that applies to some task, the ids of those tasks."""
    found = {task.task_id: findings(part, task) for task, part in run.by_task()}
    tasks = {name: [key for key, names in found.items() if name in names] for name in FINDINGS}
    return {name: task_ids for name, task_ids in tasks.items() if task_ids}


def findings(run: Run, task: StoredTask) -> list[str]:
    """What is wrong with the result that counts for `task`, as keys of `FINDINGS`."""
    result = run.results.get(task.task_id)
    if not result or result.status == "error" or run.kind != "gaia":
        return []
    if not (trace := run.trace(result)):
        return ["no_trace"]
    log, steps = run.calls(task.task_id), trace["steps"]
    calls = [call for call in log.calls if call["number"] in result.calls]
    is_complete = len(calls) == len(result.calls) and log.is_complete
    is_answered = result.status == "answered"
    checks = {
        "no_steps": is_answered and not steps and _is_watched(run),
        "result_differs": not _agrees(task, result, trace)
        or (is_answered and _is_ours(run) and not _could_come_from(result, steps)),
        "calls_missing": not is_complete,
        "steps_differ": is_complete and not all(_follows(step, calls) for step in steps),
        "calls_unused": _has_unused_calls(run, result, log),
    }
    return [name for name, applies in checks.items() if applies]


def _agrees(task: StoredTask, result: Result, trace: dict[str, Any]) -> bool:
    if trace.get("task_id") != task.task_id:
        return False
    if isinstance(copy := trace.get("result"), dict):
        stored = result.model_dump(include=COPIED)
        # As JSON, in which NaN equals itself and True is not 1.
        return all(json.dumps(copy.get(name, v)) == json.dumps(v) for name, v in stored.items())
    # The first release's traces hold no copy, so check that the last stage changed only the form.
    if result.status != "answered" or result.formatted in (None, result.answer):
        return True
    return has_content(task.question, str(result.formatted), str(result.answer))


def _is_watched(run: Run) -> bool:
    """Whether the agent always has steps. Someone else's may be a plain function, with none."""
    return bool((run.info.get("agent") or {}).get("guarded", True))


def _is_ours(run: Run) -> bool:
    """Whether our own agent and `final_answer` were used. Others may change the answer's value."""
    config = run.info.get("config") or {}
    return not (config.get("agent") or "final_answer" in str(config.get("tools")))


def _could_come_from(result: Result, steps: list[Step]) -> bool:
    """False if each `final_answer` in the steps has a literal value, and none is the raw answer."""
    codes = [str(step["code"]) for step in steps if "final_answer" in str(step.get("code"))]
    literals = [value for code in codes for value in _literal_answers(code)]
    mentions = sum(code.count("final_answer") for code in codes)
    if result.stopped_by != "final_answer" or not literals or len(literals) < mentions:
        return True
    return any(str(value).strip() == str(result.raw).strip() for value in literals)


def _literal_answers(code: str) -> Iterator[Any]:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in nodes:
        match node:
            case ast.Call(ast.Name("final_answer"), [ast.Constant(str() | int() as value)], []):
                if len(code) < 2000:  # A very long value is shortened when it is returned.
                    yield value


def _follows(step: Step, calls: list[Call]) -> bool:
    """Whether the step's text is in a reply. True if the solver did not log the calls of steps."""
    if not any(call.get("purpose") == "step" for call in calls) or step.get("attempt") == 0:
        return True
    place = ("step", step.get("attempt"), step.get("number"))
    text = str(step.get("reply") or "")
    lines = [line.strip() for line in text.splitlines() if not line.startswith("```")]
    for call in calls:
        if (call.get("purpose"), call.get("attempt"), call.get("step")) != place:
            continue
        reply = str(call.get("reply"))
        # `***` replaces a key in the log, so the texts may differ.
        if all(line in reply for line in lines) or "***" in reply:
            return True
        made = [tool_call("", c["name"], c["arguments"]) for c in call.get("tool_calls") or ()]
        if str(parse_reply(reply, call.get("finish_reason"), made)) == text:
            return True
    return False


def _has_unused_calls(run: Run, result: Result, log: StoredCalls) -> bool:
    """Whether earlier calls belong to no result, as when a line of results.jsonl was deleted."""
    own = (attempt.calls for attempt in run.attempts if attempt.task_id == result.task_id)
    unused = {call["number"] for call in log.calls}.difference(*own)
    return any(number < max(result.calls, default=0) for number in unused)
