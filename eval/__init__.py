"""Tasks, scorers and runs."""

from eval.scorers.course import course_match
from eval.scorers.gaia import gaia_match
from eval.tasks import Task, load_tasks

__all__ = ["Task", "course_match", "gaia_match", "load_tasks"]
