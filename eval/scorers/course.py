"""The Agents Course's scorer."""


def course_match(answer: str, truth: str) -> bool:
    """Equal after trimming and lower-casing. So `7.0` is not `7`, and `x,y` is not `x, y`."""
    return str(answer).strip().lower() == str(truth).strip().lower()
