"""The scorer and the figures for each kind of run."""

from collections.abc import Callable
from typing import Any

from eval.scorers.course import course_match
from eval.scorers.extraction import percentages, values_score
from eval.scorers.gaia import gaia_match
from eval.store.stored_run import Run

# The two rules by which the answer to a question is right.
MATCHERS: dict[str, Callable[[str, str], bool]] = {"gaia": gaia_match, "course": course_match}
# Each scores an answer against its reference, from 0 to 1. Only 1 counts as right.
SCORERS: dict[str, Callable[[Any, Any], float]] = {
    "gaia": gaia_match,
    "extraction": values_score,
}
# A kind's own figures for a whole run. A comparison gives their means over the repeats.
FIGURES: dict[str, Callable[[Run], dict[str, float]]] = {"extraction": percentages}
