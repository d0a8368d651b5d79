"""The web tools. The model reads the docstring of each method listed in `functions`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import constants

from agent.core.config import AgentConfig
from agent.toolbox.browser import BrowserTools
from agent.toolbox.file_reader import FileReader
from tools.base.workspace import Workspace
from tools.text.ranking import Rerank
from tools.web.browser.find import find_browser
from tools.web.http.addresses import as_url
from tools.web.http.cache import Cache
from tools.web.http.client import Web
from tools.web.http.errors import WebError
from tools.web.http.leaks import LeakGuard
from tools.web.pages import wayback
from tools.web.pages.hits import MAX_HITS
from tools.web.pages.page import Page, PageReader
from tools.web.pages.trail import Trail, link_on
from tools.web.search.look_up import MAX_CHARACTERS, look_up
from tools.web.search.search import Search
from tools.web.sites import arxiv, wikipedia
from tools.web.sites.youtube import VIDEO, YouTube
from tools.web.sites.youtube_listing import listing_address

MAX_NOTES = 5


def open_web(config: AgentConfig, check: Callable[[], None] = lambda: None) -> Web:
    folder = config.web_cache or Path(constants.HF_ASSETS_CACHE, "gaia-agent", "web")
    return Web(
        Cache(folder.expanduser(), config.web_cache_days),
        LeakGuard(),
        check,
        contact=config.contact or "",
        timeout=config.web_timeout,
        allow_private_hosts=config.allow_private_hosts,
    )


class WebTools:
    """The web tools of one attempt. `check` is called during each wait, and may raise to end it."""

    def __init__(
        self,
        config: AgentConfig,
        workspace: Workspace,
        files: FileReader,
        check: Callable[[], None],
    ) -> None:
        self.web = open_web(config, check)
        self.search = Search(self.web, config.search_secrets())
        path = find_browser(config.browser)
        self._reader = PageReader(self.web, workspace, files.run, files.read, bool(path))
        self.browser = BrowserTools(path, self._reader) if path else None
        self.trail = Trail(self._reader, self.browser.render if self.browser else None)
        self.look_up_chars = MAX_CHARACTERS
        self.rerank: Rerank | None = None
        self._youtube = YouTube(self.web, workspace)
        self.notes: list[str] = []
        """Headings left out of results for code, such as the date of an archived JSON file."""

    def close(self) -> None:
        """Close this attempt's pages in the browser."""
        if self.browser:
            self.browser.close()

    def take_notes(self) -> str:
        """Return the latest notes for the model's next observation, and clear the list."""
        notes = [*list(dict.fromkeys(self.notes))[-MAX_NOTES:], self.web.cache.take_note()]
        self.notes.clear()
        return "".join(f"[{note}]\n" for note in notes if note)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [
            self.web_search,
            self.look_up,
            self.visit_page,
            self.wayback,
            self.wikipedia_search,
            self.wikipedia_page,
            self.wikipedia_history,
            self.youtube,
            self.arxiv_search,
            self.arxiv_paper,
            *(self.browser.functions if self.browser else []),
        ]

    def web_search(
        self, query: str | list[str], kind: str = "text", max_results: int = MAX_HITS
    ) -> str:
        """Searches the web, and returns titles, addresses and snippets.

        Args:
            query: A few keywords, or a list of such queries, whose hits are merged.
            kind: 'text', 'images' or 'videos'.
            max_results: The most hits to show.
        """
        return self.search(query, kind, max_results)

    def look_up(self, query: str) -> str:
        """Searches the web, reads the best pages, and returns their passages and table rows that
        are closest to the query. It is the quickest way to one fact.

        Args:
            query: A few keywords for one fact. With an address in it, only that page is read.
        """
        size, render = self.look_up_chars, self.trail.render
        return look_up(self.search, self._reader, query, size, render, self.rerank)

    def visit_page(
        self,
        url: str,
        raw: bool = False,
        *,
        link: str = "",
        form: int = 0,
        data: dict[str, Any] | str | None = None,
    ) -> Page:
        """Returns a web page as text, with its links as [label] or [label](#code). JSON comes
        whole, for json.loads. A PDF, sheet, picture or recording is saved to the working folder,
        and read.

        Args:
            url: An address or a DOI. A list of them is fetched at the same time, and gives a list
                of results in the same order, with the error's text for a page that fails.
            raw: The HTML or text exactly as it was sent, whole.
            link: Follow the link with this label or #code, and return the page it leads to.
            form: Send the page's form of this number, with its hidden values and with data.
            data: Values by field name. Without form, they are sent to url by POST.
        """
        if form or data is not None:
            page = self.trail.send(url, form, data or {}, raw=raw and not link)
            return self.visit_page(link_on(page, link), raw) if link else page
        address = as_url(url)
        if wayback.CAPTURE.fullmatch(address):
            return self.wayback(address, raw=raw, link=link)
        if link:
            return self.visit_page(self.trail.link(url, link), raw)
        if (VIDEO.match(address) or listing_address(address)) and not raw:
            return self.youtube(address)
        return self.trail.visit(url, raw=raw)

    def wayback(self, url: str, date: str = "", raw: bool = False, *, link: str = "") -> Page:
        """Returns the Wayback Machine's capture of a page nearest to a date, and its real date.

        Args:
            url: An address, or a DOI.
            date: Such as '2019', '2019-07' or '2019-07-04'.
            raw: The HTML or text exactly as it was sent, whole.
            link: Follow the link with this label or #code, and return the page it leads to.
        """
        if link:
            target = link_on(wayback.read_capture(self._reader, url, date), link)
            url, date = target, date or wayback.date_in(url)
        return wayback.read_capture(self._reader, url, date, raw=raw)

    def wikipedia_search(self, query: str, language: str = "en") -> str:
        """Finds Wikipedia articles.

        Args:
            query: A few keywords.
            language: Such as 'en' or 'de'.
        """
        return wikipedia.search(self.web, query, language)

    def wikipedia_page(
        self,
        title: str,
        date: str = "",
        wikitext: bool = False,
        language: str = "en",
        revision: int = 0,
        *,
        link: str = "",
    ) -> Page:
        """Returns a Wikipedia article with its tables, as it is now or was at the end of a date.

        Args:
            title: The article's title or address.
            date: Such as '2019', '2019-07' or '2019-07-04'.
            wikitext: The article's source instead.
            language: Such as 'en' or 'de'.
            revision: A revid from wikipedia_history, instead of a date.
            link: Follow the link with this label or #code, and return the page it leads to.
        """
        if link:
            page = self.wikipedia_page(title, date, language=language, revision=revision)
            target = link_on(page, link)
            if wikipedia.is_red_link(target):
                raise WebError(wikipedia.NO_PAGE)
            if not wikipedia.is_article(target):
                return self.visit_page(target)
            title, revision = target, 0
        return wikipedia.read_page(
            self._reader, title, date, language, wikitext=wikitext, revision=revision
        )

    def wikipedia_history(
        self, title: str, start: str = "", end: str = "", language: str = "en"
    ) -> dict[str, Any]:
        """Returns a dict of count, complete and revisions. Those are oldest first, each with its
        revid (for wikipedia_page), timestamp, user, size, comment and tags.

        Args:
            title: The article's title.
            start: The first date to include.
            end: The last date to include.
            language: Such as 'en' or 'de'.
        """
        return wikipedia.history(self.web, title, start, end, language)

    def youtube(self, url: str, download: bool = False) -> Page:
        """Returns a YouTube video's title, description and transcript, or lists the videos of a
        channel or a playlist.

        Args:
            url: The address of a video, a channel or a playlist.
            download: Also save the video, so that read_file can show its frames.
        """
        return self._youtube.read(url, download=download)

    def arxiv_search(self, query: str, start: str = "", end: str = "", skip: int = 0) -> str:
        """Finds arXiv papers by when they were first submitted, and says how many there are.

        Args:
            query: Keywords, or arXiv's own syntax such as 'au:Noether AND cat:math.HO'.
            start: The first date to include.
            end: The last date to include.
            skip: Hits to pass over.
        """
        return arxiv.search(self.web, query, start, end, skip)

    def arxiv_paper(self, paper: str) -> Page:
        """Saves an arXiv paper's PDF, and returns its text.

        Args:
            paper: Its id, with a version if you want one, such as '2301.01234v1'.
        """
        return arxiv.read_paper(self._reader, paper)
