"""Extra rules for the small tier, whose models make facts up and repeat their steps.

No other tier gets them: a strong model may rightly know a fact, or press Next twice.
"""

import ast
import json
import re
from typing import Any

from smolagents import ActionStep
from smolagents.utils import AgentExecutionError

from agent.core.code import changed_names, needed_names, nodes_of
from agent.postprocess.evidence import is_typed_in
from agent.prompts.search_words import search_words
from tools.sandbox.executor import CodeError

ALREADY_RUN = (
    "You have already run exactly this code, so it was not run again. "
    "Write different code, or call final_answer with what you have."
)
READ_FIRST = "Read this result first. Then call final_answer with just the answer."
SEARCHED = "Nothing that you have read gives that answer, so this search was made for you."
TOO_EARLY = "Do not give up yet. This search was made for you."
PLAIN_TEXT = "That is plain text, so the rest of the code failed. Read it yourself."
NO_NETWORK = 'That code cannot reach the web, so it was not run. Only look_up("keywords") can.'
SEARCHED_INSTEAD = "That code cannot reach the web, so this search was made for you instead."
_OWN_REQUEST = re.compile(
    r"""\b(?:requests|httpx)\.(?:get|post|Session)\(|\burlopen\(|pd\.read_\w+\(f?["']https?:"""
)
_TEXT_AS_DATA = re.compile("string indices|'str' object|invalid literal|could not convert string")
_WEB_TOOLS = {"look_up", "web_search", "visit_page", "wayback", "youtube"}
_WEB_TOOLS |= {"wikipedia_page", "wikipedia_search"}
_MOST_REPEATS = 3


class Guide:
    """Takes the place of `run_code` in one run of `loop`, which is an `agent.loop.Loop`."""

    def __init__(self, loop: Any) -> None:
        self._loop = loop
        self._already_run: set[str] = set()
        self._has_searched = False
        self._repeats = 0

    def __call__(self, step: ActionStep) -> bool:
        loop, code = self._loop, step.code_action
        has_steps, normal = loop.stopped_by == "final_answer", _normal(code)
        if has_steps:
            self._refuse_useless(step, normal)
        self._already_run.add(normal)
        is_final = self._run(step)
        # Earlier code may be run again once a name that it needs has a new value.
        changed = changed_names(code)
        self._already_run -= {old for old in self._already_run if needed_names(old) & changed}
        if not is_final:
            return False
        check, may_refuse = loop.attempt.check, has_steps and loop.config.answer_checks
        is_guess = check.is_guess(check.better_of(step.action_output), code)
        is_unsupported = is_guess and not loop.attempt.files.saw_picture
        loop.attempt.answer_flags = {"unsupported"} if is_unsupported else set()
        if may_refuse:
            self._require_reading(step)
        self._already_run.discard(normal)  # It may insist on an answer.
        if may_refuse:
            self._require_search(step, is_unsupported)
        return True

    def _run(self, step: ActionStep) -> bool:
        """If the code took a page for data, show the page and not the error.

        After the error, the model would keep repairing its code, with the answer in view.
        """
        try:
            return bool(self._loop.run_code(step))
        except AgentExecutionError as error:
            has_page = step.observations and needed_names(step.code_action) & _WEB_TOOLS
            if not (has_page and _TEXT_AS_DATA.search(str(error))):
                raise
        step.observations += f"\n{PLAIN_TEXT}"
        return False

    def _refuse_useless(self, step: ActionStep, normal: str) -> None:
        """Refuse code that has been run already, and code that needs a network."""
        if "look_up" in self._loop.tools and _OWN_REQUEST.search(normal):
            if self._search_once(step):
                raise self._error(SEARCHED_INSTEAD)
            told = NO_NETWORK
        elif normal in self._already_run:
            told = ALREADY_RUN
        else:
            self._repeats = 0
            return
        self._repeats += 1
        if self._repeats >= _MOST_REPEATS:
            self._loop.must_stop = "max_steps"
        raise self._error(told)

    def _require_reading(self, step: ActionStep) -> None:
        """Refuse a whole page as the answer, and one that was typed before the page arrived."""
        value, code = step.action_output, step.code_action
        is_page = isinstance(value, str) and "\n" in value.strip()
        if needed_names(code) & _WEB_TOOLS and (is_page or is_typed_in(code)):
            if is_page and not step.observations:
                self._loop.observe(step, value)
            raise self._error(READ_FIRST)

    def _require_search(self, step: ActionStep, is_unsupported: bool) -> None:
        """Search for the model if it gives up, or if it guesses again after being sent back."""
        check = self._loop.attempt.check
        if is_unsupported:
            if check.has_doubted and self._search_once(step):
                raise self._error(SEARCHED)
        elif check.gives_up(step.action_output) and self._search_once(step):
            raise self._error(TOO_EARLY)

    def _search_once(self, step: ActionStep) -> bool:
        """Look up the question's keywords, and say whether there is a new result to show."""
        loop = self._loop
        if self._has_searched or "look_up" not in loop.tools:
            return False
        self._has_searched = True
        query = json.dumps(search_words(loop.attempt.check.question), ensure_ascii=False)
        try:
            loop.observe(step, loop.execute(f"print(look_up({query}))").logs)
        except CodeError:
            return False
        return True

    def _error(self, told: str) -> Exception:
        error: Exception = AgentExecutionError(told, self._loop.logger)
        return error


def _normal(code: str) -> str:
    """Comments, spacing and the kind of quotes do not make it other code."""
    nodes = nodes_of(code)
    return ast.unparse(nodes[0]) if nodes else code.strip()
