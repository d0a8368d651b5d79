"""A class list, as people paste it."""

from pathlib import Path

import pytest

from eval.course.roster import read_roster
from tools import InputError


def read(text):
    Path("class.csv").write_bytes(text.encode())
    return read_roster(Path("class.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "```\nusername\nada\nbo_b\n```\n",
        "```csv\r\nname,username\r\nA,ada\r\nB,bo_b\r\n```",
        "Here it is, as promised:\n\n```\nusername\nada\nbo_b\n```\n\nBest wishes\n",
        "~~~\nusername\nada\n~~~\nand a late one\n~~~\nusername\nbo_b\n~~~\n",
        "username\nada\nbo_b\n```\n",
        "Class 3\n\n| Name | **Username** |\n|:--|--:|\n| A | `ada` |\n| B | bo_b |\n\nThanks\n",
        "| username |\n|---|\n| ada |\n| bo_b |\n",
        "+---+----------+\n| n | username |\n+---+----------+\n| 1 | ada |\n| 2 | bo_b |\n+---+\n",
        "Usernames:\n- ada\n- **bo_b**\n",
        "## User names\n\n1. ada\n2. bo_b\n",
        "> username\n> ada\n> bo_b\n",
        "    username\n    --------\n    ada\xa0\n\n    bo_b\n",
        "Name\tUser name\nL, Ada\tada\nB\tbo_b\n",
        "username,\nada,\nbo_b,\n",
    ],
)
def test_only_the_students_are_read(text):
    assert read(text) == {"ada": "", "bo_b": ""}


def test_unusual_names_and_keys_stay():
    assert read("username,key\nAda L. Jr.,- k\n1.5,k\n") == {"Ada L. Jr.": "- k", "1.5": "k"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("username\nada, bo, cy\n", "row 2 has more cells than the header"),
        ("username\nada\nbo\n\nTotal: 2 students\n", "row 5: 'Total: 2 students' is no user name"),
        ("username\nada\n(1 row)\n", "row 3"),
        ("Hello\n```\nusername\nada\nAda\n```\n", "row 5: Ada is listed twice"),
        ("ada\nbo\n", "Write that word above"),
    ],
)
def test_a_doubtful_row_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
