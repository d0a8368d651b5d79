"""The Wikipedia tools against a real MediaWiki, which stands in for en.wikipedia.org."""

import os
import shutil
import socket
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
import requests

from tests.helpers import Http, eventually, skip_outside_ci
from tests.internet import toolbox
from tools.web.http.errors import WebError

pytestmark = pytest.mark.slow

MEDIAWIKI = Path("/usr/share/mediawiki")  # Where Debian's package puts it.
HOLM = """'''Holm''' is an island of {people} people, north of [[Ness Point|the point]].
== Lights ==
{{| class="wikitable"
! Light !! Built
|-
| [[Ness Point]] || 1821
|-
| Skerry || 1850
|}}
== Wildlife ==
Puffins nest near [[Far Stack|the stack]], on 10<sup>3</sup> ledges."""
PAGES = {
    "Holm": {
        "2019-05-01T08:00:00Z": HOLM.format(people=110),
        "2022-12-31T22:00:00Z": HOLM.format(people=120),
        "2024-01-02T00:00:00Z": HOLM.format(people=130),
    },
    "Ness Point": {
        "2018-01-01T00:00:00Z": "Its lighthouse is white.",
        "2023-01-01T00:00:00Z": "Its lighthouse is red.",
    },
    "Hólmur": {"2020-01-01T00:00:00Z": "#REDIRECT [[Holm]]"},
}


def dump():
    revision = (
        "<revision><timestamp>{}</timestamp><contributor><ip>192.0.2.1</ip></contributor>"
        "<model>wikitext</model><format>text/x-wiki</format><text>{}</text></revision>"
    )
    pages = [
        f"<page><title>{title}</title><ns>0</ns>"
        + "".join(revision.format(time, escape(text)) for time, text in revisions.items())
        + "</page>"
        for title, revisions in PAGES.items()
    ]
    schema = "http://www.mediawiki.org/xml/export-0.11/"
    return f'<mediawiki xmlns="{schema}" version="0.11">{"".join(pages)}</mediawiki>'


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    if not (MEDIAWIKI.exists() and shutil.which("php")):
        skip_outside_ci("It needs Debian's mediawiki, php-cli and php-sqlite3.")
    folder = tmp_path_factory.mktemp("wiki")
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *args):
        command = ["php", MEDIAWIKI / "maintenance" / script, *args]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr

    maintain(
        "install.php",
        *["--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath=/w"],
        *["--server=https://en.wikipedia.org", "--pass=only-for-this-test", "Wiki", "Admin"],
    )
    with settings.open("a", encoding="utf-8") as file:
        file.write(f'\n$wgArticlePath = "/wiki/$1";\n$wgCacheDirectory = "{folder}";\n')
        # A page that was stored during the import may show a later page as missing.
        file.write("$wgParserCacheType = CACHE_NONE;\n")
    (folder / "dump.xml").write_text(dump(), encoding="utf-8")
    maintain("importDump.php", folder / "dump.xml")
    maintain("rebuildtextindex.php")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_up():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    command = ["php", "-q", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with subprocess.Popen(command, env=environment) as server:
        try:
            eventually(is_up)
            yield f"http://127.0.0.1:{port}/api.php"
        finally:
            server.kill()


@pytest.fixture
def tools(internet, api):
    def pass_on(request):
        reply = requests.get(api, request.query, timeout=60)
        return Http(reply.status_code, reply.content, {"Content-Type": "application/json"})

    internet.serve("en.wikipedia.org/w/api.php", pass_on)
    with toolbox() as tools:
        yield tools


def test_a_search_leads_to_an_article_with_its_sections_and_tables(tools):
    assert "https://en.wikipedia.org/wiki/Holm" in tools.wikipedia_search("puffins")
    page = tools.wikipedia_page("Hólmur")
    assert "island of 130 people" in page
    assert "edit" not in page
    assert tools.wikipedia_page("Holm", section="Wildlife").endswith("on 10^3 ledges.")
    (table,) = tools.wikipedia_page("Holm", tables=True, section="Lights")
    assert table["rows"] == [["Ness Point", "1821"], ["Skerry", "1850"]]
    with pytest.raises(WebError, match="no page of that title"):
        tools.wikipedia_page("Nowhere")


def test_an_article_and_its_links_as_of_a_date(tools):
    assert "120 people" in tools.wikipedia_page("Holm", "2022")
    assert "is white" in tools.wikipedia_page("Holm", "2022", link="the point")
    assert "is red" in tools.wikipedia_page("Holm", link="the point")
    with pytest.raises(WebError, match="no revision that old"):
        tools.wikipedia_page("Holm", "2018")


def test_a_link_to_an_article_that_does_not_exist_says_so(tools):
    with pytest.raises(WebError, match="no page of that title"):
        tools.wikipedia_page("Holm", link="the stack")


def test_the_history_names_revisions_that_can_be_read(tools):
    revisions = tools.wikipedia_history("Holm", end="2023")["revisions"]
    assert [each["timestamp"] for each in revisions] == list(PAGES["Holm"])[:2]
    source = tools.wikipedia_page("Holm", revision=revisions[0]["revid"], wikitext=True, whole=True)
    assert source == HOLM.format(people=110)
