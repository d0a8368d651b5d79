"""`gaia-agent app`."""

from argparse import Namespace

from agent import AgentConfig
from cli.options.common import agent_settings
from eval.course.student.client import CourseClient
from eval.external.agent import ExternalAgent
from ui.page import launch
from ui.site import Site


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, **agent_settings(args))
    if config.agent:  # Load the user's agent now, so that a mistake shows before the page opens.
        ExternalAgent(config).close()
    launch(Site(config, CourseClient.from_settings(args.url)), args.port)
    return 0
