"""Extra rules for the small tier, whose models make facts up and repeat their steps.

No other tier gets them: a strong model may rightly know a fact, or press Next twice.
"""

import ast
import json
import re

from smolagents import ActionStep
from smolagents.utils import AgentExecutionError

from agent.core.answer import StoppedBy
from agent.loop import Loop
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
NO_NETWORK = 'That code cannot reach the web, so it was not run. Only look_up("keywords") can.'
SEARCHED_INSTEAD = "That code cannot reach the web, so this search was made for you instead."
_OWN_REQUEST = re.compile(
    r"""\b(?:requests|httpx)\.(?:get|post|Session)\(|\burlopen\(|pd\.read_\w+\(f?["']https?:"""
)
_WEB_TOOLS = {"look_up", "web_search", "visit_page", "wayback", "youtube"}
_WEB_TOOLS |= {"wikipedia_page", "wikipedia_search"}
_MOST_REPEATS = 3


class GuidedLoop(Loop):
    """The same as `Loop`, unless the model is in the small tier."""

    def _restart(self, max_steps: int) -> None:
        super()._restart(max_steps)
        self._already_run: set[str] = set()
        self._has_searched = False
        self._repeats = 0

    def _limit_reached(self) -> StoppedBy | None:
        """A model that keeps repeating itself loses its other steps, and is asked for an answer."""
        return "max_steps" if self._repeats >= _MOST_REPEATS else super()._limit_reached()

    def _act(self, step: ActionStep) -> bool:
        if self.tier != "small":
            return super()._act(step)
        code, has_steps = step.code_action, self.stopped_by == "final_answer"
        normal = _normal(code)
        if has_steps:
            self._refuse_useless(step, normal)
        self._already_run.add(normal)
        is_final = super()._act(step)
        # Earlier code may be run again once a name that it needs has a new value.
        changed = _changes(code)
        self._already_run -= {each for each in self._already_run if _needs(each) & changed}
        if not is_final:
            return False
        check, may_refuse = self.attempt.check, has_steps and self.config.answer_checks
        is_guess = check.is_guess(check.better_of(step.action_output), code)
        self.attempt.is_unsupported = is_guess and not self.attempt.files.saw_picture
        if may_refuse:
            self._require_reading(step)
        self._already_run.discard(normal)  # It may insist on an answer.
        if may_refuse:
            self._require_search(step)
        return True

    def _refuse_useless(self, step: ActionStep, normal: str) -> None:
        """Refuse code that has been run already, and code that needs a network."""
        if "look_up" in self.tools and _OWN_REQUEST.search(normal):
            told = SEARCHED_INSTEAD if self._search_once(step) else NO_NETWORK
        elif normal in self._already_run:
            told = ALREADY_RUN
        else:
            self._repeats = 0
            return
        self._repeats += told != SEARCHED_INSTEAD
        raise AgentExecutionError(told, self.logger)

    def _require_reading(self, step: ActionStep) -> None:
        """Refuse a whole page as the answer, and one that was typed before the page arrived."""
        value, code = step.action_output, step.code_action
        is_page = isinstance(value, str) and "\n" in value.strip()
        if _needs(code) & _WEB_TOOLS and (is_page or is_typed_in(code)):
            if is_page and not step.observations:
                self._observe(step, value)
            raise AgentExecutionError(READ_FIRST, self.logger)

    def _require_search(self, step: ActionStep) -> None:
        """Search for the model if it gives up, or if it guesses again after being sent back."""
        check = self.attempt.check
        if self.attempt.is_unsupported:
            if check.has_doubted and self._search_once(step):
                raise AgentExecutionError(SEARCHED, self.logger)
        elif check.gives_up(step.action_output) and self._search_once(step):
            raise AgentExecutionError(TOO_EARLY, self.logger)

    def _search_once(self, step: ActionStep) -> bool:
        """Look up the question's keywords, and say whether there is a new result to show."""
        if self._has_searched or "look_up" not in self.tools:
            return False
        self._has_searched = True
        query = search_words(self.attempt.check.question)
        search = f"print(look_up({json.dumps(query, ensure_ascii=False)}))"
        self.python_executor.send_tools(self.tools)  # No code may have run yet.
        try:
            self._observe(step, self.attempt.run_code(self.python_executor, search).logs)
        except CodeError:
            return False
        return True


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _normal(code: str) -> str:
    """Comments, spacing and the kind of quotes do not make it other code."""
    nodes = _nodes(code)
    return ast.unparse(nodes[0]) if nodes else code.strip()


def _needs(code: str) -> set[str]:
    """The names that the code uses and does not set itself."""
    return {node.id for node in _nodes(code) if isinstance(node, ast.Name)} - _changes(code)


def _changes(code: str) -> set[str]:
    """The names that the code sets, or whose values it may change in place."""
    names = set()
    for node in _nodes(code):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names
