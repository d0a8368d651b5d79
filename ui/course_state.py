"""What the parts of the Course tab know about one visitor."""

import threading
from dataclasses import dataclass, field

from eval.course.review import Review


@dataclass
class CourseState:
    """What a visitor has open, which a reload finds again."""

    opened: str | None = None
    review: Review | None = None
    round: int = 0
    """Counts the starts and the replaced runs. Each one clears the ticks in the table."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def reset(self) -> None:
        self.opened = self.review = None
        self.round += 1
