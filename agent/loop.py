"""One step: the model writes code, the sandbox runs it, and its answer is checked.

smolagents has no public way to change a step, so `Loop` overrides some of its private methods.
"""

import copy
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from rich.text import Text
from smolagents import (
    ActionStep,
    AgentMemory,
    ChatMessage,
    CodeAgent,
    FinalAnswerTool,
    LocalPythonExecutor,
    LogLevel,
    Monitor,
    MultiStepAgent,
    PlanningStep,
    Timing,
)
from smolagents.agents import ActionOutput
from smolagents.local_python_executor import InterpreterError, fix_final_answer_code
from smolagents.memory import MemoryStep, ToolCall
from smolagents.utils import AgentError, AgentExecutionError, AgentMaxStepsError, AgentParsingError

from agent.attempt import FATAL, Attempt
from agent.core.answer import StoppedBy
from agent.core.config import AgentConfig
from agent.core.errors import (
    CancelledError,
    EmptyRepliesError,
    ModelError,
    RefusedError,
    TooLongError,
)
from agent.core.text import shorten
from agent.core.tracing import traced
from agent.history import History, add_words, size_of
from agent.models.base.calls import Purpose
from agent.models.base.info import ModelInfo, info_of
from agent.models.base.replies import ParsedReply, declines, parse_reply
from agent.models.messages import calls_of, details_of, message, text_of
from agent.models.metered import MeteredModel
from agent.observation import observation
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import Named, Prompt, render
from agent.small.guidance import Guide
from agent.toolbox.builtin import BuiltinTool
from agent.toolbox.user_tools import with_guards
from tools.sandbox.executor import CodeError, describe_error

# Grammars in llama.cpp's notation, for a model that may write nothing but code.
CODE_BLOCK = r'root ::= "```python\n" [^`]+ "```"'
ANSWER_BLOCK = r'root ::= "```python\nfinal_answer(" [^`]+ "```"'
EMPTY_REPLY_TRIES = 3
MOST_REPLIES_WITHOUT_CODE = 3
_STOPPED = {
    "no_code": f"{MOST_REPLIES_WITHOUT_CODE} replies in a row had no code to run.",
    "refusal": "The provider's filter kept cutting the replies off.",
}
_CODE_ARGUMENT = {
    "type": "object",
    "properties": {"code": {"type": "string", "description": "The Python code to run."}},
    "required": ["code"],
}


class AgentInterruptedError(CancelledError, AgentError):  # type: ignore[misc]
    """A cancelled loop. Code that was written for smolagents catches it as an `AgentError`."""

    def __init__(self) -> None:
        # `AgentError.__init__` needs a logger, so the attributes come from the other parent.
        self.message = "Cancelled. Agent interrupted."
        self.args = (self.message,)
        self.__dict__.update(vars(CancelledError(self.message)))


class Loop(CodeAgent):  # type: ignore[misc]
    """smolagents' `CodeAgent` with our prompt, history, parser, sandbox and answer check."""

    config: AgentConfig
    prompt: Prompt
    attempt: Attempt
    stopped_by: StoppedBy = "final_answer"
    must_stop: StoppedBy | None = None
    """If it is set, the next step asks for the best answer so far."""
    task: str | None = None
    _brief = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._restart(self.max_steps)

    @property
    def info(self) -> ModelInfo:
        """What is known about the model. Each of ours has its own settings, as in a vote."""
        config = getattr(self.model, "config", None)
        return info_of(self.model, config if isinstance(config, AgentConfig) else self.config)

    @property
    def interrupt_switch(self) -> bool:
        """smolagents' `interrupt()` sets this. Ours also stops a request, a tool or the code."""
        return self.attempt.limits.cancel.is_set()

    @interrupt_switch.setter
    def interrupt_switch(self, value: bool) -> None:
        if value:
            self.attempt.limits.cancel.set()

    def create_python_executor(self) -> Any:
        return self.attempt.executor

    def cleanup(self) -> None:
        super().cleanup()
        self.attempt.close()

    def initialize_system_prompt(self) -> str:
        # Nothing here depends on the question, so that a server can cache this prefix.
        return self._render(
            self.prompt_templates["system_prompt"],
            instructions=self.instructions or "",
            brief=self._brief or self.info.tier.brief_prompt,
            actions=self._actions,
            # The names that smolagents' own templates use.
            custom_instructions=self.instructions,
            authorized_imports="the standard library and any installed package",
            code_block_opening_tag="```python",
            code_block_closing_tag="```",
        )

    def write_memory_to_messages(self, summary_mode: bool = False) -> list[ChatMessage]:
        if summary_mode:
            return list(super().write_memory_to_messages(summary_mode))
        return self._history.messages(self.memory, self.info)

    def provide_final_answer(self, task: str) -> ChatMessage:
        """Ask for the best answer so far. smolagents would drop the system prompt here."""
        parts = self.prompt_templates["final_answer"]
        template = f"{parts['pre_messages']}\n\n{parts['post_messages']}"
        return self._ask(self._render(template, question=self.attempt.check.question), ANSWER_BLOCK)

    def _run_stream(self, task: str, max_steps: int, images: Any = None) -> Iterator[Any]:
        self._restart(max_steps)
        try:
            yield from super()._run_stream(task, max_steps, images)
        except (AgentError, CancelledError):
            if self.interrupt_switch:
                raise AgentInterruptedError from None
            raise

    def _restart(self, max_steps: int) -> None:
        self.stopped_by, self.must_stop = "final_answer", None
        self._history = History(self.prompt, self.attempt.sizes, self._system_prompt, max_steps)
        self._act: Callable[[ActionStep], bool] = (
            Guide(self) if self.info.tier.has_rules else self.run_code
        )
        self._failures: set[str] = set()
        self._replies_without_code = 0
        self._sent: list[ChatMessage] = []

    def _step_stream(self, memory_step: ActionStep) -> Iterator[ToolCall | ActionOutput]:
        take_step = traced(self._take_step, self, like=CodeAgent._step_stream)
        yield from take_step(memory_step)

    def _take_step(self, memory_step: ActionStep) -> Iterator[ToolCall | ActionOutput]:
        step = memory_step
        step.observations_images = None  # smolagents would repeat the task's pictures.
        limit, cause = self.must_stop or self.attempt.limits.reached(), None
        try:
            response = None if limit else self._ask()
        except (RefusedError, EmptyRepliesError) as error:
            if isinstance(error, EmptyRepliesError) and self.step_number == 1:
                raise  # No work would be lost, and the error says what to change.
            limit, cause = "refusal" if isinstance(error, RefusedError) else "no_code", error
        if limit:
            yield ActionOutput(self._best_answer(step, limit, cause), is_final_answer=True)
            return
        reply = self._read(step, response)
        self._require_code(reply)
        yield from step.tool_calls
        if not self._act(step):
            yield ActionOutput(step.action_output, is_final_answer=False)
            return
        self._check(step, f"{details_of(response).reasoning}\n{reply.thought}".strip())
        yield ActionOutput(self.attempt.check.better_of(step.action_output), is_final_answer=True)

    def _require_code(self, reply: ParsedReply) -> None:
        if reply.code is not None and not reply.fault:
            self._replies_without_code = 0
            return
        self._replies_without_code += 1
        if self._replies_without_code >= MOST_REPLIES_WITHOUT_CODE:
            self.must_stop = "refusal" if reply.fault == "filtered" else "no_code"
        told = getattr(self.prompt, reply.fault or "no_code")
        raise AgentParsingError(render(told, actions=self._actions), self.logger)

    @property
    def _actions(self) -> str:
        return "tool" if self.info.takes_tools else "text"

    def _ask(self, last_words: str = "", grammar: str | None = CODE_BLOCK) -> ChatMessage:
        """Ask the model. An empty reply is asked for again, and does not cost a step."""
        options: dict[str, Any] = {}
        if self.info.takes_tools:
            python = {"name": "python", "description": self.prompt.python_tool}
            function = python | {"parameters": _CODE_ARGUMENT}
            options["tools"] = [{"type": "function", "function": function}]
        elif grammar and self.prompt.code_only and self.info.takes_grammar:
            options["grammar"] = grammar
        for tries in range(EMPTY_REPLY_TRIES):
            # The stop sequence may be what cut a reasoning model short.
            may_stop = tries == 0 and "tools" not in options
            options["stop_sequences"] = ["\nObservation:"] if may_stop else None
            response = self._send(last_words, options, "step" if grammar else "plan")
            if str(_parse(response)):
                return response
            if "tools" in options:  # The same request would only get the same reply.
                told = getattr(self.prompt, _parse(response).fault or "no_code")
                last_words = last_words or render(told, actions="tool")
        raise EmptyRepliesError(
            f"{self.attempt.model.model_id} sent {EMPTY_REPLY_TRIES} empty replies in a row.",
            "If it thinks before it answers, raise max_tokens or lower reasoning_effort.",
        )

    def _send(self, last_words: str, options: dict[str, Any], purpose: Purpose) -> ChatMessage:
        """A prompt that is refused as too long is sent once more, shorter."""
        self.attempt.limits.check_open()
        self.attempt.model.position.step = self.step_number
        generate = self.attempt.model.used_for(purpose).generate
        first = self._messages(last_words)
        try:
            return generate(first, in_order=True, **options)
        except TooLongError as error:
            self._history.shrink(first, error.detail)
            if size_of(shorter := self._messages(last_words)) >= size_of(first):
                raise
        return generate(shorter, in_order=True, **options)

    def _messages(self, last_words: str) -> list[ChatMessage]:
        self._sent = list(self.write_memory_to_messages())
        add_words(self._sent, last_words)
        return self._sent

    def _read(self, step: ActionStep, response: ChatMessage) -> ParsedReply:
        """Find the code in the model's response, and fill in the step."""
        reply = _parse(response)
        step.model_input_messages, step.model_output_message = self._sent, response
        step.model_output = str(reply)
        self.logger.log_markdown(str(reply), "Output message of the LLM:", level=LogLevel.DEBUG)
        if reply.code is not None and not reply.fault:
            step.code_action = fix_final_answer_code(reply.code)
            call_id = f"call_{len(self.memory.steps)}"
            step.tool_calls = [ToolCall("python_interpreter", step.code_action, call_id)]
        return reply

    def run_code(self, step: ActionStep) -> bool:
        """Run the step's code, and say whether it called `final_answer`."""
        self.logger.log_code("Executing parsed code:", step.code_action, level=LogLevel.INFO)
        if on_code := self.attempt.question.on_code:
            on_code(step.model_output, step.code_action)
        try:
            result = self.execute(step.code_action)
        except (CodeError, InterpreterError) as error:
            self.observe(step, getattr(error, "printed", ""))
            told = shorten(str(error), self.attempt.sizes.observation // 2)
            self.attempt.check.observe_error(told)
            if self._is_repeated(told):
                told += f"\n{self.prompt.repeated}"
            raise AgentExecutionError(told, self.logger) from None
        self.observe(step, result.logs)
        step.action_output = result.output
        if result.is_final_answer and "final_answer" in self.tools:
            try:
                step.action_output = self.tools["final_answer"](result.output)
            except Exception as error:  # It may be the user's tool, which may raise anything.
                raise AgentExecutionError(describe_error(error), self.logger) from error
        return bool(result.is_final_answer)

    def execute(self, code: str) -> Any:
        """Run code in the sandbox, with the tools and the managed agents."""
        helpers = {name: partial(self._delegate, one) for name, one in self.managed_agents.items()}
        guards = self.attempt.question.tool_lock, self.attempt.web_tools.web.guard
        tools = {
            name: tool if isinstance(tool, BuiltinTool) else with_guards(name, tool, *guards)
            for name, tool in (self.tools | helpers).items()
        }
        self.python_executor.send_tools(tools)
        return self.attempt.run_code(self.python_executor, code)

    def observe(self, step: ActionStep, printed: str) -> None:
        notes, step.observations_images = self.attempt.take_shown()
        step.observations = observation(notes, printed, self.attempt.sizes.observation)
        self.attempt.check.observe(step.observations)
        if step.observations:
            self.logger.log(Text(f"Execution logs:\n{step.observations}"), level=LogLevel.INFO)

    def _is_repeated(self, error: str) -> bool:
        """Whether this failure has happened before, on any line of code."""
        failure = re.sub(r"(?m)^Line \d+: .*\n", "", error)
        known = failure in self._failures
        self._failures.add(failure)
        return known

    def _check(self, step: ActionStep, thought: str) -> None:
        """Fail the step, with the reason, if its final answer is to be sent back."""
        value, attempt = step.action_output, self.attempt
        super()._validate_final_answer(value)
        strict = self.prompt.strict_checks or self.prompt.code_only
        if self.config.answer_checks and (
            reason := attempt.check.doubt(
                value,
                step.code_action,
                thought,
                saw_picture=attempt.files.saw_picture,
                strict=strict,
            )
        ):
            told = render(self.prompt.objection, answer=shorten(repr(value), 200), reason=reason)
            raise AgentExecutionError(told, self.logger)

    def _validate_final_answer(self, final_answer: Any) -> None:
        """`_check` has run `final_answer_checks`, so an answer that they refuse is never kept."""

    def _generate_planning_step(
        self, task: str, is_first_step: bool, step: int
    ) -> Iterator[PlanningStep]:
        """Ask for the plan within the conversation, where the server's cache still applies."""
        parts, plan = self.prompt_templates["planning"], ""
        update = f"{parts['update_plan_pre_messages']}\n\n{parts['update_plan_post_messages']}"
        template = parts["initial_plan"] if is_first_step else update
        request = self._render(template, remaining_steps=self.max_steps - step)
        answered = message("assistant", "")
        if not (self.must_stop or self.attempt.limits.reached()):
            with suppress(RefusedError):  # The step that follows deals with a refusal.
                response = self._ask(request, grammar=None)
                plan = _parse(response).thought
                # Code that came with the plan is not run, and so must not go back to the model.
                has_code = response.tool_calls or _parse(response).code
                answered = message("assistant", plan) if has_code else response
            self.logger.log(Text(f"Plan:\n{plan}"), level=LogLevel.INFO)
        yield PlanningStep([message("user", request)], answered, plan, Timing(time.time()))

    def _handle_max_steps_reached(self, task: str) -> Any:
        self.attempt.limits.check_open()
        step = ActionStep(self.step_number, Timing(time.time()))
        try:
            return self._best_answer(step, "max_steps")
        finally:
            self._finalize_step(step)
            self.memory.steps.append(step)

    def _best_answer(
        self, step: ActionStep, limit: StoppedBy, cause: ModelError | None = None
    ) -> Any:
        """Ask for the best answer so far. If that is refused, ask without the last output."""
        self.stopped_by, check, value = limit, self.attempt.check, None
        reply = ParsedReply("", None)
        for _ in range(2):
            try:
                reply = self._read(step, self.provide_final_answer(self.task or ""))
                break
            except RefusedError as error:
                cause, self.stopped_by = error, "refusal"
                self._history.withhold_last_output(self.memory)
        if step.code_action:
            self.attempt.limits.allow_last_step()
            with suppress(AgentExecutionError):
                value = step.action_output if self._act(step) else None
        elif declines(reply.thought):
            self.stopped_by = "refusal"
        elif reply.thought and not (reply.fault or reply.is_only_a_plan or check.has_doubted):
            value = step.action_output = reply.thought
        if value is None:
            value = UNKNOWN if check.has_doubted else self._stated_answer(step)
        reason = cause or _STOPPED.get(limit, f"The limit {limit} was reached.")
        step.error = AgentMaxStepsError(str(reason), self.logger)
        return check.better_of(value)

    def _stated_answer(self, last: ActionStep) -> str:
        """The latest answer that the model named in its notes, or printed in its last step."""
        steps = [*(s for s in self.memory.steps if isinstance(s, ActionStep)), last]
        replies = (_parse(step.model_output_message) for step in steps if step.model_output_message)
        texts = [*(reply.thought for reply in replies if not reply.fault), last.observations or ""]
        return self.attempt.check.stated_in("\n".join(texts)) or UNKNOWN

    def _finalize_step(self, memory_step: MemoryStep) -> None:
        if isinstance(memory_step, ActionStep | PlanningStep):
            memory_step.token_usage = self.attempt.take_usage()
        super()._finalize_step(memory_step)  # This calls the `step_callbacks`.
        # A step with neither is one in which the model failed, and the raised error says how.
        if isinstance(memory_step, ActionStep) and (memory_step.model_output or memory_step.error):
            plans = [step for step in self.memory.steps[-1:] if isinstance(step, PlanningStep)]
            self.attempt.add_step(memory_step, plans[0] if plans else None)

    def _delegate(self, helper: MultiStepAgent, /, *args: Any, **named: Any) -> Any:
        """Call a managed agent. smolagents wraps a model's error, but a fatal one must end all."""
        try:
            return _metered(helper, self.attempt.model.used_for("managed_agent"))(*args, **named)
        except AgentError as error:
            raise error.__cause__ if isinstance(error.__cause__, FATAL) else error from None

    def _system_prompt(self, brief: bool) -> str:
        if not brief:
            return str(self.memory.system_prompt.system_prompt)
        self._brief = True  # A subclass's `initialize_system_prompt` takes no argument.
        try:
            return self.initialize_system_prompt()
        finally:
            self._brief = False

    def _render(self, template: str, **variables: Any) -> str:
        tools = Named(tool for name, tool in self.tools.items() if name != "final_answer")
        tools += [self.tools["final_answer"]] if self._has_own_final_answer() else []
        helpers, task = Named(self.managed_agents.values()), self.task
        return render(template, tools=tools, managed_agents=helpers, task=task, **variables)

    def _has_own_final_answer(self) -> bool:
        return type(self.tools.get("final_answer")) not in (FinalAnswerTool, type(None))


def _parse(response: ChatMessage) -> ParsedReply:
    return parse_reply(text_of(response), details_of(response).finish_reason, calls_of(response))


def fresh_copy(agent: MultiStepAgent) -> Any:
    """A copy of any smolagents agent with memory, tools, variables and templates of its own.

    Other attributes, such as a list that a subclass collects results in, are shared.
    """
    fresh = copy.copy(agent)
    fresh.memory = AgentMemory(agent.memory.system_prompt.system_prompt)
    fresh.monitor = Monitor(agent.model, agent.logger)
    fresh.tools, fresh.state = dict(agent.tools), dict(agent.state)
    fresh.prompt_templates = copy.deepcopy(agent.prompt_templates)
    fresh.managed_agents = {name: fresh_copy(one) for name, one in agent.managed_agents.items()}
    fresh._setup_step_callbacks(
        {
            kind: [call for call in callbacks if call != agent.monitor.update_metrics]
            for kind, callbacks in agent.step_callbacks._callbacks.items()
        }
    )
    if isinstance(getattr(agent, "python_executor", None), LocalPythonExecutor):
        fresh.python_executor = copy.copy(agent.python_executor)
        fresh.python_executor.state = {"__name__": "__main__"}
        fresh.python_executor.custom_tools = {}
    return fresh


def _metered(agent: MultiStepAgent, meter: MeteredModel) -> Any:
    """A stand-in for a managed agent, whose tokens are counted by `meter`."""
    metered = copy.copy(agent)
    metered.model, metered.stream_outputs = meter.with_model(agent.model), False
    if not isinstance(agent, Loop):  # A loop counts the tokens of its own managed agents.
        helpers = agent.managed_agents.items()
        metered.managed_agents = {name: _metered(helper, meter) for name, helper in helpers}
    return metered
