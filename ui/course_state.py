"""What the parts of the Course tab know about one visitor."""

import threading
from dataclasses import dataclass, field

from eval.course.student.review import Review


@dataclass
class CourseState:
    """The task and the review that a visitor has open. They survive a page reload."""

    opened: str | None = None
    review: Review | None = None
    round: int = 0
    """Goes up when a run is started or replaced, which clears the ticks in the table."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def reset(self) -> None:
        self.opened = self.review = None
        self.round += 1
