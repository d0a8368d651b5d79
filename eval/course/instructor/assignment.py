"""An instructor's questions, and the rules under which they are marked."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from eval.course.protocol import SubmittedAnswer
from eval.course.roster import student_id
from eval.scorers.kinds import MATCHERS
from eval.tasks.task import Task
from tools.base.errors import InputError


@dataclass(frozen=True)
class Assignment:
    """`tasks` maps ids to tasks, and `keys` user names to keys."""

    tasks: Mapping[str, Task]
    scorer: str = "course"
    deadline: datetime | None = None
    max_attempts: int | None = None
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    open: bool = False
    """With no keys, whether other computers may submit too, under any name."""

    def __post_init__(self) -> None:
        if unmarked := [key for key, task in self.tasks.items() if task.reference is None]:
            raise InputError(
                f"Task {unmarked[0]} has no reference answer, so it cannot be marked. "
                "Give every task a `Final answer`."
            )

    def known(self, answers: Iterable[SubmittedAnswer]) -> dict[str, str]:
        """Map task ids to answers. As in the course, skip unknown ids and repeated answers."""
        kept: dict[str, str] = {}
        for answer in answers:
            if answer.task_id in self.tasks:
                kept.setdefault(answer.task_id, answer.submitted_answer)
        return kept

    def count_correct(self, answers: Mapping[str, str]) -> int:
        match = MATCHERS[self.scorer]
        return sum(
            match(answers[key], str(task.reference))
            for key, task in self.tasks.items()
            if key in answers
        )

    def accepts(self, username: str, key: str) -> bool:
        return not self.keys or any(
            secrets.compare_digest(key.encode(), known.encode())
            for name, known in self.keys.items()
            if student_id(name) == student_id(username)
        )

    @property
    def closed(self) -> bool:
        return self.deadline is not None and datetime.now().astimezone() > self.deadline
