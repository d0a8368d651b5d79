"""`gaia-agent app`."""

from argparse import Namespace

from agent import AgentConfig
from eval.course.client import CourseClient, CourseSettings
from ui.page import launch
from ui.site import Site


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, model=args.model, base_url=args.base_url)
    settings = CourseSettings()
    client = CourseClient(args.url or settings.url, settings.key.get_secret_value())
    launch(Site(config, client), args.port)
    return 0
