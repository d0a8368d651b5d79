"""A long PDF is read only as far as it is shown, and no page is read twice."""

import re
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from agent import AgentConfig, GaiaAgent
from tests.helpers import Http, Scripted, code, final
from tests.internet import toolbox
from tests.tools.pdf.pages import PORTS, draw_lines, draw_table
from tools import InputError, read_file
from tools.files import pdf
from tools.files.long_pdf import FIRST_PAGES
from tools.sandbox.worker import Worker
from tools.web.http.errors import RefusedError

PAGES = 120
EVERY_PAGE = list(range(1, PAGES + 1))
START = EVERY_PAGE[: FIRST_PAGES + 1]
QUESTION = "How many cars did the morning ferry carry on the day that the whale was seen?"


def write_log(*, bookmarks=True, last_line="A whale was seen."):
    """Only the last page shows that "quayside" is one word. Pages 59 and 60 share a table."""
    canvas = Canvas("log.pdf")
    for page in EVERY_PAGE:
        lines = []
        for n in range(14):
            lines += [f"On day {page} crossing {n} was calm, said the mate at the quay-"]
            lines += ["side office, where we wrote it down."]
        if page % 10 == 1:
            lines.insert(0, f"Voyage {page // 10 + 1}")
            if bookmarks:
                canvas.bookmarkPage(str(page))
                canvas.addOutlineEntry(lines[0] if page != 91 else "10. Voyage 10", str(page))
        if page == PAGES:
            lines += ["The quayside office was shut.", last_line]
        if page == 60:
            draw_table(canvas, PORTS[1:], colWidths=90)
        else:
            draw_lines(canvas, lines)
        if page == 59:
            draw_table(canvas, PORTS, top=200, colWidths=90)
        canvas.showPage()
    canvas.save()
    return Path("log.pdf").read_bytes()


@pytest.fixture
def pages_read(monkeypatch):
    """The number of each page that is read. The readers run in this process, to be watched."""
    numbers, read_page = [], pdf.read_page

    def counted(page):
        day = re.search(r"day (\d+)", page.get_textpage().get_text_range())
        numbers.append(int(day[1]) if day else 60)
        return read_page(page)

    monkeypatch.setattr(pdf, "read_page", counted)
    monkeypatch.setattr(Worker, "call", lambda self, function, *args, timeout: function(*args))
    return numbers


@pytest.fixture
def agent():
    with GaiaAgent(AgentConfig(prompt="full", vision=False), model=Scripted()) as agent:
        yield agent


@pytest.fixture
def read(agent):
    (agent.attempt.workspace.root / "log.pdf").write_bytes(write_log())
    return lambda **options: agent.tools["read_file"]("log.pdf", **options)


def test_a_task_reads_what_it_shows_and_nothing_twice(pages_read):
    write_log()
    seen = []
    calls = ["part=1", "pages='70'", "section='Voyage 9'", "search='whale'", "search='day 70 '"]
    steps = [*(code(f"read_file('log.pdf', {call})") for call in calls), final("1 + 1")]
    model = Scripted(*steps)

    def note(step):
        seen.append(pages_read[sum(map(len, seen)) :])

    answer = GaiaAgent(model=model).answer(QUESTION, file="log.pdf", on_step=note)
    assert seen[:3] == [START, [70], list(range(81, 92))]
    assert (sorted(pages_read), seen[4]) == (EVERY_PAGE, [])
    assert "log.pdf (PDF of 120 pages). Its start:\n## Page 1\n" in model.calls[0][1]
    first, page, section, whale, _ = (step.observation for step in answer.steps[:5])
    assert "page 81: Voyage 9\n" in first
    assert page.startswith("## Page 70\nOn day 70")
    days = re.findall(r"day (\d+) ", section)
    assert (days[0], days[-1]) == ("81", "90")
    assert "Voyage 12, Page 120)" in whale


def test_the_parts_join_up_however_far_the_pdf_has_been_read(read, pages_read):
    parts = []
    while not parts or f"[Part {len(parts)} of {len(parts)}," not in parts[-1]:
        parts.append(read(part=len(parts) + 1))
    assert "[Part 1 of a long PDF, which goes on." in parts[0]
    assert ("quay-side" in parts[0], "quay-side" in parts[-1]) == (True, False)
    assert "".join(part.partition("]\n")[2] for part in parts) == read()
    assert f"(part {len(parts)}, " in read(search="whale")
    assert pages_read == EVERY_PAGE
    for part in (999, 0, -1):
        with pytest.raises(InputError, match=f"from 1 to {len(parts)}"):
            read(part=part)


def test_a_page_is_the_same_whatever_was_read_before(read):
    alone = read(pages="60")
    assert "## Page 60\n| Port | Boats | Dues |" in read()
    assert read(pages="60,1").startswith(alone)
    assert alone == read_file("log.pdf", pages=60)
    assert "Port" not in alone


def test_a_section_is_found_by_its_bookmark_if_its_title_is_printed_otherwise(read, pages_read):
    assert "day 100 crossing 3" in read(section="10. Voyage 10")
    assert pages_read == list(range(91, 102))
    with pytest.raises(InputError, match=r"no section 'Storms'.*Voyage 12"):
        read(section="Storms")


def test_a_changed_file_is_read_again(agent, read):
    assert "whale" in read(pages=PAGES)
    (agent.attempt.workspace.root / "log.pdf").write_bytes(write_log(last_line="A seal."))
    assert read(pages=PAGES).endswith("A seal.")


def test_a_download_is_read_as_needed(internet, pages_read):
    internet.serve("a.example/log.pdf", Http(body=write_log(bookmarks=False)))
    with toolbox() as tools:
        assert "On day 1 " in tools.visit_page("a.example/log.pdf")
        assert pages_read == START
        page = tools.visit_page("a.example/log.pdf", section="Page 70")
        assert re.findall(r"day (\d+) crossing 0", page) == ["70"]
        assert pages_read == [*START, 70, 71]
        assert "A whale was seen." in tools.look_up("whale https://a.example/log.pdf")
        assert "A whale was seen." in tools.visit_page("a.example/log.pdf", search="whale")
        assert tools.visit_page("a.example/log.pdf", whole=True) == tools.read_file("log.pdf")
    assert sorted(pages_read) == EVERY_PAGE


def test_a_download_that_was_moved_is_saved_again(internet):
    internet.serve("a.example/log.pdf", Http(body=write_log()))
    with toolbox() as tools:
        tools.visit_page("a.example/log.pdf")
        tools.agent.workspace.resolve("log.pdf").rename(tools.agent.workspace.root / "moved.pdf")
        assert "[Part 2 of" in tools.visit_page("a.example/log.pdf", part=2)


def test_the_leak_guard_sees_the_last_page_of_a_download(internet):
    internet.serve("a.example/log.pdf", Http(body=write_log(last_line=QUESTION)))
    with toolbox(QUESTION) as tools:
        with pytest.raises(RefusedError):
            tools.visit_page("a.example/log.pdf")
        with pytest.raises(InputError, match="no file"):
            tools.read_file("log.pdf")
