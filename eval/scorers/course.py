"""The Agents Course's scorer."""


def course_match(answer: str, truth: str) -> bool:
    """Equal after trimming and lower-casing, and nothing more: `7.0` is not `7`, nor `x,y` `x, y`."""
    return str(answer).strip().lower() == str(truth).strip().lower()
