import re


def is_valid_isbn(isbn: str) -> bool:
    """Says whether an ISBN-10 or ISBN-13 has the right length and check digit.

    Args:
        isbn: The ISBN, which may hold hyphens and spaces.
    """
    marks = re.sub(r"[\s-]", "", isbn).upper()
    if re.fullmatch(r"\d{13}", marks):
        return (
            sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(marks)) % 10 == 0
        )
    if re.fullmatch(r"\d{9}[\dX]", marks):
        values = [10 if mark == "X" else int(mark) for mark in marks]
        return sum(value * (10 - place) for place, value in enumerate(values)) % 11 == 0
    return False
