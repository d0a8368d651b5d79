"""What the model is shown of the steps so far.

smolagents' own history sends each block of code twice and puts no cap on an error.
"""

from smolagents import ActionStep, ChatMessage, TaskStep
from smolagents.memory import AgentMemory

from agent.models.messages import message
from agent.prompts import Prompt, render

MAX_PICTURES = 5  # In one request. Some providers take no more.


def to_messages(memory: AgentMemory, prompt: Prompt, last_words: str = "") -> list[ChatMessage]:
    """The conversation, with `last_words` added to the end of the final message."""
    messages = [message("system", memory.system_prompt.system_prompt)]
    for step in memory.steps:
        if isinstance(step, TaskStep):
            messages.append(message("user", step.task, step.task_images))
        elif isinstance(step, ActionStep) and step.model_output:
            printed, error = step.observations or "", str(step.error or "")
            feedback = render(prompt.observation, printed=printed, error=error)
            messages.append(message("assistant", step.model_output))
            messages.append(message("user", feedback, step.observations_images))
    _drop_old_pictures(messages)
    if last_words:
        messages[-1].content[0]["text"] += f"\n\n{last_words}"
    return messages


def _drop_old_pictures(messages: list[ChatMessage]) -> None:
    room = MAX_PICTURES
    for each in reversed(messages):
        del each.content[1 + room :]  # The text comes first, and then its pictures.
        room -= len(each.content) - 1


def shorten(text: str, limit: int) -> str:
    """Keep both ends of a long text: the start says what it is, and the end holds the result."""
    text = text.strip("\n")
    if len(text) <= limit:
        return text
    start, end = text[: limit * 2 // 3], text[-(limit // 3) :]
    advice = "Print less, or use read_file's part= or search=."
    return f"{start}\n[... {len(text) - limit:,} or more characters left out. {advice} ...]\n{end}"
