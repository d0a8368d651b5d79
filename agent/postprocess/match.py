"""Compare two answers by the rules of GAIA's official scorer."""

import re
import string

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def gaia_match(answer: str, truth: str) -> bool:
    """Whether `answer` is right. The rule depends on the form of the reference answer, `truth`.

    - A number: the answer must be equal once `$`, `%` and `,` are removed. `7 km` is not `7`.
    - A list, which is anything with `,` or `;`: the same items in the same order. Items ignore
      whitespace and case but keep their punctuation, so `St. Ives, Bath` is not `St Ives, Bath`.
    - Any other text ignores whitespace, case and ASCII punctuation. An article still counts.
    """
    answer, truth = str(answer), str(truth)
    if _number(truth) is None and re.search("[,;]", truth):
        answers, truths = re.split("[,;]", answer), re.split("[,;]", truth)
        return len(answers) == len(truths) and all(map(_same_item, answers, truths))
    if _number(truth) is None:
        answer, truth = answer.translate(_PUNCTUATION), truth.translate(_PUNCTUATION)
        return _normalise(answer) == _normalise(truth)
    return _same_item(answer, truth)


def same_answer(one: str, other: str) -> bool:
    """Whether the scorer treats them as equal. The one with the stricter rule is the reference."""
    truth, answer = sorted(
        (one, other), key=lambda text: (_number(text) is None, not re.search("[,;]", text))
    )
    return gaia_match(answer, truth)


def _same_item(answer: str, truth: str) -> bool:
    if (expected := _number(truth)) is not None:
        return _number(re.sub("[$%,]", "", answer)) == expected
    return _normalise(answer) == _normalise(truth)


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _normalise(text: str) -> str:
    return re.sub(r"\s", "", text).lower()
