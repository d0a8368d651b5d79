"""`gaia-agent rescore`."""

import json
from argparse import Namespace

from agent import AgentConfig
from agent.models.choose import choose_model
from cli.compare import show_comparison
from cli.summary import show_summary
from cli.terminal import say
from eval.report.compare import compare
from eval.report.summary import summarise
from eval.run.rescore import rescore
from eval.store.run_folder import read_run
from tools.base.settings import read_settings


def run(args: Namespace) -> int:
    source = read_run(args.run)
    config = AgentConfig.load(args.config, model=args.model, base_url=args.base_url)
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
