"""The data about each task that the page's script uses."""

import re
from collections import defaultdict
from typing import Any

from eval.report import wording
from eval.report.audit import FINDINGS, findings
from eval.report.causes import cause_of
from eval.report.stages import effects, stage_texts, verdicts
from eval.report.summary import usage
from eval.scorers.rows import TaskRow, rows_of
from eval.store.result import Result
from eval.store.stored_run import Run
from eval.store.verdicts import case_of, scores_of, to_score

_STEP_FIELDS = ("number", "attempt", "plan", "code", "observation", "error", "seconds")


def task_data(part: Run, own: list[dict[str, Any]], *, shareable: bool) -> dict[str, Any]:
    """Return the data for `part`, a run with one task. `own` is its entry in `own_verdicts`."""
    (row,) = rows_of(part)
    differing = [verdict["text"] for verdict in own if verdict["score"] != row.score]
    figures = _figures(row, part) | {"other_verdicts": differing}
    return figures if shareable else figures | _content(row, part) | {"verdicts": own}


def own_verdicts(run: Run) -> dict[str, list[dict[str, Any]]]:
    """For each task, return the verdicts of the judge and the user's function on its answer."""
    found = defaultdict(list)
    for kind, scores in scores_of(run).items():
        lines = {(line.task_id, line.case, line.version): line for line in scores.lines}
        for task, result in to_score(run):
            if line := lines.get((task.task_id, case_of(task, result), scores.version)):
                text = f"{wording.SCORER_TITLES[kind]}: {wording.verdict(line.score)}"
                reason = line.reply or line.error
                found[task.task_id].append({"text": text, "score": line.score, "reason": reason})
    return found


def shown_attempt(part: Run) -> Result | None:
    """Return the attempt that counts or, if it failed or there is none, the latest attempt."""
    (row,) = rows_of(part)
    latest = next((attempt for attempt in reversed(part.attempts) if not attempt.outdated), None)
    return row.result if row.result and row.result.status != "error" else latest


def _figures(row: TaskRow, part: Run) -> dict[str, Any]:
    """Return the data about a task that may be shared."""
    spent, shown = usage(part), shown_attempt(part)
    is_unfinished = bool(shown and shown.interrupted)
    is_scored = row.task.reference is not None and row.outcome != "pending"
    return {
        "id": row.task.task_id,
        "level": row.task.level or "none",
        "attachment": row.attachment,
        "result": cause_of(row) or ("started" if is_unfinished else row.outcome),
        "steps_so_far": len(part.steps(shown)) if shown and is_unfinished else None,
        "course_miss": is_scored and not row.right_for_course,
        "tokens": spent["input_tokens"] + spent["output_tokens"],
        "cost": spent["cost"],
        "seconds": spent["seconds"],
        "flags": [wording.flag(name) for name in row.result.flags] if row.result else [],
        "findings": [FINDINGS[name] for name in findings(part, row.task)],
        "effects": sorted(" ".join(effect) for effect in effects(row)),
        "failures": row.result.tool_use.failures if row.result else 0,
    }


def _content(row: TaskRow, part: Run) -> dict[str, Any]:
    """Return the data about a task that may not be shared under GAIA's terms."""
    result = shown_attempt(part)
    content = {
        "question": row.task.question,
        "reference": row.task.reference,
        "file": row.task.file_name,
        "tries": len(part.attempts),
        "steps": [_step(step) for step in part.steps(result)] if result else [],
    }
    if result:
        content |= result.model_dump(include={"answer", "votes"})
        content["call_count"] = len(result.calls)
    if result and result.trace:  # A result without a trace is still running.
        content |= {"error": result.error, "ending": wording.ENDINGS.get(result.stopped_by or "")}
    if result and result.status != "error":
        judged = verdicts(row, "gaia"), verdicts(row, "course")
        content["stages"] = list(zip(stage_texts(result), *judged, strict=True))
    return content


def _step(step: dict[str, Any]) -> dict[str, Any]:
    """Return a step for the page. Its `thought` is the part of the reply before the code."""
    reply, code = str(step.get("reply") or ""), step.get("code")
    thought = reply.partition(code)[0] if code else reply
    return {name: step.get(name) for name in _STEP_FIELDS} | {
        "thought": re.sub(r"(?:```\w*|<code>)\Z", "", thought.strip()).strip(),
        "tokens": step.get("input_tokens", 0) + step.get("output_tokens", 0),
    }
