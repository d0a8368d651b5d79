"""The manual agrees with the product, and its links lead somewhere."""

import re
import shlex

import pytest

from agent import AgentConfig, GaiaAgent
from cli.parser import build_parser
from tests.helpers import ROOT, Scripted

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", text(page), flags=re.DOTALL)


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def without_code(page):
    return re.sub(r"`[^`]*`", "", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_its_heading(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_pages_that_the_source_names_exist():
    folders = ("agent", "cli", "eval", "exercises", "tools", "ui")
    sources = [path for name in folders for path in (ROOT / name).rglob("*.*")]
    source = "".join(text(path) for path in sources if path.suffix in (".py", ".yaml"))
    named = {ROOT / name for name in re.findall(r"\bdocs/[\w/-]+\.md", source)}
    assert named
    assert named <= set(PAGES)


@each_page
def test_commands_have_flags_that_exist(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text(page), flags=re.DOTALL))
    for command in re.findall(r"^ *(?:\w+=\S+ )*gaia-agent ([^\n>]*)", blocks, flags=re.MULTILINE):
        if not re.search(r"[\[\\$]", command):  # A summary of usage, or one that needs a shell.
            assert build_parser().parse_args(shlex.split(command, comments=True)).module


def test_every_setting_is_listed():
    listed = set(re.findall(r"`(\w+)`", text("docs/configuration.md")))
    assert set(AgentConfig.model_fields) <= listed


def test_every_tool_is_listed():
    listed = set(re.findall(r"`(\w+)\(", text("docs/tools.md")))
    assert set(GaiaAgent(model=Scripted()).tools) - {"final_answer"} <= listed
