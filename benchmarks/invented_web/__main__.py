"""Run `gaia-agent eval` on these questions, with the invented web in place of the real one.

Run: python -m benchmarks.invented_web SET [eval's options]
SET is the name of a .jsonl file here. `development` and `unseen` share pages.yaml.
Never change prompts or tools with `fifth_web` in view.
"""

import sys
from pathlib import Path

from benchmarks.invented_web.site import loopback_web, serve
from cli.main import main as gaia_agent


def main(part: str, *options: str) -> int:
    """A model that is not downloaded yet cannot be fetched through the invented web."""
    with loopback_web() as internet:
        serve(internet, f"{part}.yaml" if part.endswith("_web") else "pages.yaml")
        return gaia_agent(["eval", str(Path(__file__).with_name(f"{part}.jsonl")), *options])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:] or ["development"]))
