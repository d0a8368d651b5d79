"""`gaia-agent app`."""

from argparse import ArgumentParser, Namespace

from agent import AgentConfig
from cli.flags import add_agent_flags, add_model_flags, add_url_flag, flag_settings, port
from eval.course.student.client import CourseClient


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", metavar="P", type=port, help="the port (default: 7860, or the next free one)"
    )
    add_url_flag(parser)
    add_model_flags(parser)
    add_agent_flags(parser)


def run(args: Namespace) -> int:
    from eval.external.agent import ExternalAgent
    from ui.page import launch
    from ui.site import Site

    config = AgentConfig.load(args.config, **flag_settings(args))
    if config.agent:  # Load the user's agent now, so that a mistake shows before the page opens.
        ExternalAgent(config).close()
    launch(Site(config, CourseClient.from_settings(args.url)), args.port)
    return 0
