"""`gaia-agent course run`."""

import threading
from argparse import Namespace

from agent import AgentConfig
from agent.models.remote import hub_token
from cli.progress import ProgressDisplay
from cli.running import on_ctrl_c
from cli.summary import show_summary
from cli.terminal import say
from eval.course.client import CourseClient, CourseSettings
from eval.course.questions import default_folder, fetch_tasks, missing_files, model_of, select
from eval.course.solver import CourseSolver
from eval.pools import Threads
from eval.rows import rows_of
from eval.run_folder import read_run
from eval.runner import run_tasks
from eval.sources.hub import HubDataset


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, model=args.model, base_url=args.base_url)
    client = CourseClient(args.url or CourseSettings().url)
    folder = args.out or default_folder(client)
    config.model = config.model or model_of(folder)

    say(f"Fetching the questions and their files from {client.url}")
    with fetch_tasks(client, HubDataset(hub_token(config))) as tasks:
        if missing := missing_files(tasks, folder):
            say("These tasks lack their file. They are left for later, and the rest are answered:")
            for task in missing:
                say(f"  {task.task_id}: {task.file and task.file.name}")
            say(str(missing[0].unavailable))
        task_set = select(tasks, folder, args.rerun)
        cancel = threading.Event()
        solver = CourseSolver(client.url, config, cancel)
        with on_ctrl_c(cancel), ProgressDisplay() as progress:
            paused = run_tasks(
                folder,
                task_set,
                solver,
                pool=Threads(args.workers),
                cancel=cancel,
                rerun=args.rerun,
                on_start=progress.start,
                on_result=progress.advance,
            )

    stored = read_run(folder).only([task.task_id for task in tasks])
    show_summary(stored, args.json)
    outcomes = {row.outcome for row in rows_of(stored)}
    if paused:
        say(f"Paused. {paused}")
    if outcomes & {"pending", "error"}:
        say("Running again answers the pending and failed tasks, and keeps the rest.")
    if "answered" in outcomes:
        moved = "" if stored.info.get("service") == client.url else f" --url {client.url}"
        say("This command sends nothing. To submit, with a public link to your code as URL:")
        say(f"  gaia-agent course submit {folder}{moved} --agent-code URL")
    return 1 if paused or outcomes & {"pending", "error"} else 0
