"""`gaia-agent course submit`."""

import sys
from argparse import Namespace

from agent import AgentConfig
from cli.terminal import printable, say
from eval.course.client import CourseClient
from eval.course.protocol import Submission
from eval.course.run import CourseRun
from eval.course.submission import AGENT_CODE, last_scored, verdict
from eval.rows import rows_of
from eval.run_folder import Run, read_run
from tools import InputError


def run(args: Namespace) -> int:
    stored = read_run(args.run)
    if not args.agent_code:
        raise InputError(f"Give --agent-code, {AGENT_CODE}.")
    client = CourseClient.from_settings(args.url or stored.info.get("service"), args.key)
    course = CourseRun(args.run, client, AgentConfig.load())
    submission = course.review(args.username, args.agent_code)

    _show(submission, stored, client)
    if not (args.yes or _confirmed()):
        say("Nothing was sent. Answer y, or give --yes.")
        return 1
    reply = course.submit(submission)
    if args.json:
        print(reply.model_dump_json(exclude_unset=True))
    else:
        counts = f"{reply.correct_count} correct of the {reply.total_attempted} that were marked"
        print(printable(f"Score: {reply.score:g}% ({counts})\n{reply.message}"))
    if not reply.total_attempted:  # The service answers 200 to this.
        say(f"{client.url} knows none of these tasks. Is this the service that the run came from?")
        return 1
    if text := verdict(reply, client):
        say(text)
    return 0


def _show(submission: Submission, stored: Run, client: CourseClient) -> None:
    sent = {answer.task_id: answer.submitted_answer for answer in submission.answers}
    width = max(len(task.task_id) for task in stored.tasks)
    for row in rows_of(stored):
        reason = row.outcome if row.outcome in ("pending", "error", "no answer") else "unsendable"
        text = sent.get(row.task.task_id, f"(not sent: {reason})")
        say(" ".join(f"  {row.task.task_id:<{width}}  {text}".splitlines()))
    say(f"\nAnswers:    {len(sent)} of {len(stored.tasks)}")
    say(f"To:         {client.url}")
    say(f"As:         {submission.username}")
    say(f"Agent code: {submission.agent_code}")
    if last := last_scored(stored.folder):
        same = " with these same answers" if last[0].answers == submission.answers else ""
        say(f"This run has been submitted before{same}, and scored {last[1].score:g}%.")
    say("The name, the score and the link appear on the service's leaderboard.")


def _confirmed() -> bool:
    print("Send? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
