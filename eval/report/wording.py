"""Format figures for people to read, in the same way for the terminal and the page."""

from collections.abc import Sequence
from typing import Any

MAX_IDS = 12
_OTHER_AGENT = "This agent ran with the user's rights, outside the sandbox and the leak guard."
_OWN_SUBCLASS = "This agent builds on GaiaAgent, and its own code ran with the user's rights."
_NO_CALLS = "No model call was seen, so the agent's tokens and cost are not known."
SELECTED = "The tasks were selected with the references, so the score is not an accuracy."
SCORER_TITLES = {"function": "Your scorer", "judge": "Model-judged"}
REPEATS = (
    "pass@k is not an accuracy: it is the share of tasks that at least one of k runs gets right. "
    '"Every run" is the share that every repeat gets right.'
)
_SCORERS = {
    "gaia": "GAIA's scorer",
    "course": "the course's scorer",
    "function": "your scorer",
    "judge": "a model as judge, so the scores are model-judged",
}
FLAGS = {
    "sent_back": "answer sent back",
    "unsupported": "answer rests on nothing that was read",
    "leak_blocked": "leak blocked",
    "search_failed": "web search failed",
    "preview_failed": "no preview of the file",
    "vision_unavailable": "could not see pictures",
    "speech_unavailable": "could not hear speech",
    "no_majority": "no majority",
    "vote_cut_short": "vote cut short",
    "state_lost": "state not fully restored after a pause",
    "outage": "provider unavailable",
}
_PROVENANCE = {"code": "other code", "packages": "other packages"}
ENDINGS = {
    "max_steps": "stopped at the step limit",
    "time_limit": "stopped at the time limit",
    "token_limit": "stopped at the token limit",
    "no_code": "stopped after three replies with no code",
    "refusal": "refused by the model or its provider",
    "error": "stopped by an error",
    "paused": "paused",
    "cancelled": "cancelled",
}


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.2g} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(interval: Sequence[float]) -> str:
    """Format an interval of proportions in whole percent."""
    return f"{interval[0] * 100:.0f}\u2013{interval[1] * 100:.0f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mean(count: float) -> str:
    """Format a count that may be the mean over several runs."""
    return f"{count:,.1f}".removesuffix(".0")


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def points_interval(interval: Sequence[float]) -> str:
    return f"95% interval {points(interval[0])} to {points(interval[1])}"


def paired_test(p_value: float) -> str:
    meaning = "unlikely to be chance" if p_value < 0.05 else "it could be chance"
    return f"p = {p_value:.3g} (exact): {meaning}"


def verdict(score: float | None) -> str:
    return {None: "no verdict", 0.0: "wrong", 1.0: "right"}.get(score, str(score))


def listed(task_ids: Sequence[str]) -> str:
    more = f", and {len(task_ids) - MAX_IDS} more (see --json)" if len(task_ids) > MAX_IDS else ""
    return ", ".join(task_ids[:MAX_IDS]) + more


def flag(name: str) -> str:
    if name.startswith("dropped_"):
        return f"{name.removeprefix('dropped_').replace('_', ' ')} refused by the server"
    return FLAGS.get(name, name.replace("_", " "))


def change(noted: dict[str, Any]) -> str:
    """Describe an entry of `changes` in run.json."""
    return _resumed(noted, f"a change: {noted['change']}")


def other_code(noted: dict[str, Any]) -> str:
    """Describe an entry of `resumed_with` in a summary."""
    return _resumed(noted, " and ".join(_PROVENANCE[name] for name in noted["changed"]))


def _resumed(noted: dict[str, Any], difference: str) -> str:
    return f"Resumed after {counted(noted['finished'], 'task')} with {difference}."


def flags(counts: dict[str, int]) -> str:
    """Format counts of flags, as in "leak blocked (2 tasks)"."""
    return ", ".join(f"{flag(name)} ({counted(tasks, 'task')})" for name, tasks in counts.items())


def caveats(summary: dict[str, Any]) -> list[str]:
    """What a reader must know before quoting a run's score."""
    total, pending, size = summary["total"], summary["pending"], summary["task_set_size"] or 0
    notes = []
    if pending:
        notes.append(f"This run is partial: {pending:,} of {counted(total, 'task')} pending.")
    if pending and summary["scored"] == total > pending:
        right = f"{summary['correct']:,}/{total - pending:,}"
        notes.append(f"They count as misses. The finished ones alone score {right}.")
    if rerun := summary.get("rerun"):
        notes.append(f"It holds only the {' and '.join(rerun['groups'])} of an earlier run.")
    if summary.get("selected_by_references"):
        notes.append(SELECTED)
    for kind, scorer in summary.get("scorers", {}).items():
        if kind == "judge":
            notes.append("The model-judged score is a model's opinion, and is not a GAIA score.")
        if count := scorer["unscored"]:
            notes.append(f"The {kind} has not scored {counted(count, 'answer')}, counted as wrong.")
    if size > total and not rerun:
        notes.append(f"It covers {total:,} of the {size:,} tasks in its set.")
    notes += _about_agent(summary)
    notes += _vote(summary["vote"]) if summary.get("vote") else []
    notes += map(change, summary["changes"])
    notes += map(other_code, summary["resumed_with"])
    return [*notes, summary["note"]] if summary["note"] else notes


def _about_agent(figures: dict[str, Any]) -> list[str]:
    if not (agent := figures.get("agent")):
        return []
    rights = _OWN_SUBCLASS if agent.get("guarded") else _OTHER_AGENT
    return [rights] if figures["input_tokens"] else [rights, _NO_CALLS]


def compared_on(comparison: dict[str, Any]) -> str:
    is_gaia = comparison["kind"] == "gaia"
    measure = _SCORERS[comparison["scorer"]] if is_gaia else "the share of right values"
    return f"Compared on {counted(comparison['tasks'], 'task')}, by {measure}."


def comparison_caveats(comparison: dict[str, Any]) -> list[str]:
    """What a reader must know before quoting a comparison."""
    notes = []
    if left_out := comparison["tasks_left_out"]:
        notes.append(
            f"This is partial: it leaves out {counted(left_out, 'task')} that some run has "
            "not finished, lacks, or holds in another form."
        )
    if comparison["selected_by_references"]:
        notes.append(SELECTED)
    if comparison["runs_left_out"]:
        notes.append(f"Unfinished runs, left out: {', '.join(comparison['runs_left_out'])}.")
    for folder, changes in comparison["changes"].items():
        notes += [f"{folder}: {change(noted)}" for noted in changes]
    for variant in comparison["variants"]:
        if about := _about_agent(variant):
            notes.append(f"{variant['name']}: {' '.join(about)}")
    return notes


def _vote(vote: dict[str, Any]) -> list[str]:
    notes = []
    if vote["gained"] is not None:
        changes = f"won {counted(vote['gained'], 'task')} and lost {vote['lost']}"
        notes.append(f"Against its first attempt alone, the vote {changes}.")
    if vote["first_tokens"]:
        used = f"{vote['tokens'] / vote['first_tokens']:.1f} times the first attempt's tokens"
        costs = f", and cost {dollars(vote['cost'])} against {dollars(vote['first_cost'])}"
        notes.append(f"The vote used {used}{costs if vote['cost'] else ''}.")
    return notes


def rounded(count: float) -> str:
    """Format a count briefly, as in 950, 12.3k or 4.56M."""
    size = float(f"{count:.3g}")
    if size < 1000:
        return f"{count:.0f}"
    return f"{size / 1e3:g}k" if size < 1e6 else f"{size / 1e6:g}M"
