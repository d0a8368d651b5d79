"""The loop: the model writes code, the sandbox runs it, and the model sees what it printed."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from smolagents import (
    ActionStep,
    CodeAgent,
    LogLevel,
    Model,
    PlanningStep,
    Timing,
    TokenUsage,
    Tool,
)
from smolagents.agents import EMPTY_PROMPT_TEMPLATES, ActionOutput
from smolagents.local_python_executor import fix_final_answer_code
from smolagents.utils import AgentExecutionError, AgentParsingError

from agent.answer import StoppedBy
from agent.config import AgentConfig
from agent.errors import CancelledError, ModelUnavailableError, check_cancelled
from agent.history import History, shorten
from agent.ledger import Ledger
from agent.models.info import info_of
from agent.models.messages import message
from agent.models.metered import MeteredModel
from agent.models.replies import Reply
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import Prompt, render
from agent.review import Review
from agent.thinker import Thinker, context_of
from agent.toolbox.builtin import builtin_tools
from agent.toolbox.reader import FileReader
from agent.toolbox.web import WebTools
from tools.base.workspace import Workspace
from tools.sandbox.executor import CodeError, SandboxExecutor
from tools.web.leaks import LeakGuard

CODE_BLOCK = r'root ::= "```python\n" [^`]+ "```"'  # In llama.cpp's notation for grammars.


class Loop(CodeAgent):  # type: ignore[misc]
    """smolagents' `CodeAgent` with our prompt, parser, executor, limits and answer check."""

    def __init__(
        self,
        config: AgentConfig,
        prompt: Prompt,
        model: Model,
        tools: Sequence[Tool],
        ledger: Ledger,
        **options: Any,
    ) -> None:
        self.config = config
        self.prompt = prompt
        self.ledger = ledger
        self.workspace = Workspace()
        self.files = FileReader(config, model, self.workspace, ledger.cancel, ledger.check)
        self.web_tools = WebTools(config, self.workspace, self.files, ledger.check)
        self.default_tools = builtin_tools(
            self.files, self.web_tools, self.workspace, prompt.observation_chars
        )
        check = partial(check_cancelled, ledger.cancel)
        super().__init__(
            tools=list({tool.name: tool for tool in [*self.default_tools, *tools]}.values()),
            model=model,
            prompt_templates=EMPTY_PROMPT_TEMPLATES,
            executor=SandboxExecutor(
                self.workspace,
                config.step_timeout,
                check,
                ledger.tool_call,
                (ModelUnavailableError, CancelledError),
            ),
            planning_interval=config.planning_interval,
            verbosity_level=LogLevel.OFF,
            **options,
        )

    def begin(self, question: str, evidence: str = "", task_id: str | None = None) -> None:
        """Call this before `run`. `evidence` is what the model is shown beside the question."""
        self.stopped_by: StoppedBy = "final_answer"
        self.review = Review(question, evidence)
        self.web_tools.web.guard = LeakGuard(question if self.config.leak_guard else "", task_id)
        history = History(self.prompt, self._system_prompt)
        model = MeteredModel.of(self.model, self.ledger.cancel, self.ledger.usage)
        self._thinker = Thinker(model, history, context_of(model, self.config))
        self._failures: set[str] = set()

    def initialize_system_prompt(self) -> str:
        return self._system_prompt(brief=False)

    def cleanup(self) -> None:
        super().cleanup()
        self.files.close()
        self.workspace.close()

    def _system_prompt(self, brief: bool) -> str:
        # Nothing here depends on the question, so that a server can cache this prefix.
        return render(
            self.prompt.system,
            tools=[tool for name, tool in self.tools.items() if name != "final_answer"],
            managed_agents=list(self.managed_agents.values()),
            instructions=self.instructions or "",
            brief=brief or info_of(self.model).tier == "tiny",
        )

    def _step_stream(self, memory_step: ActionStep) -> Iterator[ActionOutput]:
        memory_step.observations_images = None  # smolagents would repeat the task's pictures.
        if limit := self.ledger.limit_reached():
            yield ActionOutput(self._best_answer(memory_step, limit), is_final_answer=True)
            return
        reply = self._think(memory_step)
        if reply.code is None:
            raise AgentParsingError(self.prompt.no_code, self.logger)
        if self._act(memory_step, reply.code):
            self._check(memory_step)
            best = self.review.better_of(memory_step.action_output)
            yield ActionOutput(best, is_final_answer=True)

    def _think(self, step: ActionStep, last_words: str = "") -> Reply:
        step.token_usage = TokenUsage(0, 0)
        held = self.prompt.code_only and info_of(self.model).takes_grammar
        options = {"grammar": CODE_BLOCK} if held else {}
        reply = self._thinker.think(self.memory, step.token_usage, last_words, **options)
        step.model_output = str(reply)
        return reply

    def _act(self, step: ActionStep, code: str) -> bool:
        """Run the code, and say whether it called `final_answer`."""
        step.code_action = fix_final_answer_code(code)
        try:
            result = self.python_executor(step.code_action)
        except CodeError as error:
            self._observe(step, error.printed)
            told = shorten(str(error), self.prompt.observation_chars // 2)
            if self._is_repeated(told):
                told += f"\n{self.prompt.repeated}"
            raise AgentExecutionError(told, self.logger) from None
        self._observe(step, result.logs)
        step.action_output = result.output
        return bool(result.is_final_answer)

    def _observe(self, step: ActionStep, printed: str) -> None:
        printed = self.web_tools.take_notes() + printed
        step.observations = shorten(printed, self.prompt.observation_chars)
        step.observations_images = self.files.take_pictures()
        self.review.observe(step.observations)

    def _is_repeated(self, error: str) -> bool:
        """Whether this failure has been met before, from whichever line of code."""
        failure = re.sub(r"(?m)^Line \d+: .*\n", "", error)
        known = failure in self._failures
        self._failures.add(failure)
        return known

    def _check(self, step: ActionStep) -> None:
        """Fail the step, with the reason, if its final answer is to be sent back."""
        if not self.config.answer_checks:
            return
        value, saw_picture = step.action_output, self.files.saw_picture
        if reason := self.review.doubt(value, step.code_action, saw_picture=saw_picture):
            shown = shorten(repr(value), 200)
            sent_back = render(self.prompt.objection, answer=shown, reason=reason)
            raise AgentExecutionError(sent_back, self.logger)

    def _generate_planning_step(self, *args: Any, **options: Any) -> Iterator[PlanningStep]:
        """Asked within the conversation. smolagents' own prompt would miss the server's cache."""
        usage, plan = TokenUsage(0, 0), ""
        if not self.ledger.limit_reached():
            plan = self._thinker.think(self.memory, usage, self.prompt.plan).thought
        yield PlanningStep([], message("assistant", plan), plan, Timing(time.time()), usage)

    def _handle_max_steps_reached(self, task: str) -> Any:
        """smolagents would drop the system prompt here."""
        step = ActionStep(self.step_number, Timing(time.time()))
        value = self._best_answer(step, "max_steps")
        self._finalize_step(step)
        self.memory.steps.append(step)
        return value

    def _best_answer(self, step: ActionStep, limit: StoppedBy) -> Any:
        """Ask once for the best answer so far."""
        self.stopped_by = limit
        reply = self._think(step, last_words=self.prompt.step_limit)
        value = UNKNOWN
        if reply.code:
            self.ledger.allow_last_step()
            with suppress(AgentExecutionError):
                value = step.action_output if self._act(step, reply.code) else UNKNOWN
        elif not reply.is_only_a_plan and not self.review.has_doubted:
            value = reply.thought
        step.error = AgentExecutionError(f"The limit {limit} was reached.", self.logger)
        return self.review.better_of(value)
