"""`gaia-agent app`."""

from argparse import Namespace

from agent import AgentConfig
from eval.course.client import CourseClient
from ui.page import launch
from ui.site import Site


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, model=args.model, base_url=args.base_url)
    launch(Site(config, CourseClient.from_settings(args.url)), args.port)
    return 0
