"""`gaia-agent course submit`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agent import AgentConfig
from cli.flags import add_json_flag
from cli.terminal import printable, say
from eval.course.student.client import CourseClient
from eval.course.student.review import Review
from eval.course.student.submission import AGENT_CODE, verdict
from eval.store.run_folder import read_run
from tools import InputError


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("run", metavar="RUN", type=Path, help="a run folder")
    parser.add_argument(
        "--url", metavar="U", help="the scoring service (default: the one that the run used)"
    )
    parser.add_argument(
        "--username",
        metavar="N",
        help="your user name (default: the owner of your Hugging Face token)",
    )
    parser.add_argument(
        "--agent-code",
        metavar="URL",
        help="required: a public link to your agent's code, which the leaderboard shows beside "
        "your score, such as https://huggingface.co/spaces/YOU/NAME/tree/main or a GitHub address",
    )
    parser.add_argument(
        "--key", help="your key, if your instructor gave one (default: $GAIA_AGENT_COURSE_KEY)"
    )
    parser.add_argument("--yes", action="store_true", help="send without asking")


def run(args: Namespace) -> int:
    from eval.course.student.run import CourseRun

    stored = read_run(args.run)
    if not args.agent_code:
        raise InputError(f"Give --agent-code, {AGENT_CODE}.")
    client = CourseClient.from_settings(args.url or stored.info.get("service"), args.key)
    course = CourseRun(args.run, client, AgentConfig.load())
    review = course.review(args.username, args.agent_code)

    _show(review, client)
    if not (args.yes or _confirmed()):
        say("Nothing was sent. Answer y, or give --yes.")
        return 1
    reply = course.submit(review.submission)
    if args.json:
        print(reply.model_dump_json(exclude_unset=True))
    else:
        counts = f"{reply.correct_count} correct of the {reply.total_attempted} that were marked"
        print(printable(f"Score: {reply.score:g}% ({counts})\n{reply.message}"))
    if not reply.total_attempted:  # The service returns status 200 even if it knows no task.
        say(f"{client.url} knows none of these tasks. Is this the service that the run came from?")
        return 1
    if text := verdict(reply, client):
        say(text)
    return 0


def _show(review: Review, client: CourseClient) -> None:
    width = max(len(line.task_id) for line in review.lines)
    for line in review.lines:
        text = f"(not sent: {line.reason})" if line.answer is None else line.answer
        say(" ".join(f"  {line.task_id:<{width}}  {text}".splitlines()))
    say(f"\nAnswers:    {len(review.submission.answers)} of {len(review.lines)}")
    say(f"To:         {client.url}")
    say(f"As:         {review.submission.username}")
    say(f"Agent code: {review.submission.agent_code}")
    if review.attempts_left is not None:
        say(f"Attempts:   {review.attempts_left} left")
    for warning in review.warnings:
        say(warning)
    say("The name, the score and the link appear on the service's leaderboard.")


def _confirmed() -> bool:
    print("Send? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
