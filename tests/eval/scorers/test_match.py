import pytest

from eval import course_match, gaia_match


@pytest.mark.parametrize(
    ("answer", "truth", "gaia", "course"),
    [
        (" Paris\n", "paris", True, True),
        ("7.0", "7", True, False),
        ("$1,200", "1200", True, False),
        ("60%", "60", True, False),
        ("7 km", "7", False, False),
        ("1200", "1,200", False, False),
        ("x,y", "x, y", True, False),
        ("x; y", "x, y", True, False),
        ("y, x", "x, y", False, False),
        ("x", "x, y", False, False),
        ("$3.0, b", "3, B", True, False),
        ("St Ives, Bath", "St. Ives, Bath", False, False),
        ("sea-gull.", "Sea gull", True, False),
        ("the gull", "gull", False, False),
        ("", "0", False, False),
    ],
)
def test_both_scorers(answer, truth, gaia, course):
    assert (gaia_match(answer, truth), course_match(answer, truth)) == (gaia, course)
