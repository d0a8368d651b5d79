"""`gaia-agent rescore`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agent import AgentConfig
from cli.display.comparison import show_comparison
from cli.display.summary import show_summary
from cli.flags import add_json_flag, add_model_flags, flag_settings
from cli.terminal import say
from eval.report.compare import compare
from eval.report.summary import summarise
from eval.store.run_folder import read_run
from tools.base.settings import read_settings


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("run", metavar="RUN", type=Path, help="a run folder, which is not changed")
    parser.add_argument(
        "--out", metavar="NEW", type=Path, help="the new run folder (default: RUN-rescored)"
    )
    parser.epilog = "No model is called unless you name one, which then does the format pass."
    add_model_flags(parser)


def run(args: Namespace) -> int:
    from agent.models.choose import choose_model
    from eval.run.rescore import rescore

    source = read_run(args.run)
    config = AgentConfig.load(args.config, **flag_settings(args))
    # Model calls can cost money, so a model that is set only in the environment is not used.
    named = args.model or args.base_url or (args.config and read_settings(args.config).get("model"))
    rescored = rescore(source, args.out, config, choose_model(config) if named else None)
    before, after = source.results, rescored.results
    changed = [key for key, result in after.items() if result.answer != before[key].answer]
    if args.json:
        print(json.dumps(summarise(rescored) | {"changed": changed}))
        return 0
    show_summary(rescored, as_json=False)
    if changed:
        show_comparison(compare([source, rescored]))
    say(f"\nWrote {rescored.folder}. {len(changed)} of {len(after)} answers changed.")
    return 0
