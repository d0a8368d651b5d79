"""Show that post-processing takes time in proportion to an answer's length.

The baseline is one NFC normalisation and split of the same text, which is linear.
Run: python -m benchmarks.postprocess
"""

import timeit
import unicodedata
from collections.abc import Callable

from agent import coerce_answer, strip_answer

SIZES = (10_000, 100_000, 1_000_000)
QUESTIONS = ("How many are there?", "Give a comma-separated list.", "Is it open?")
# Ordinary text, and the texts on which a careless pattern backtracks.
PIECES = {
    "prose": "The ferry left at noon with 12 cars. ",
    "list": "rye,oats, ",
    "digits": "1,234",
    "spaces": " ",
    "blank lines": "\n \n",
    "quotes": "\"'",
    "stars": "*",
    "brackets": "([",
    "labels": "Final answer: ",
    "boxes": "\\boxed{",
    "tags": "<answer><think>",
    "initials": "A.",
}


def postprocess(text: str) -> object:
    return [coerce_answer(question, strip_answer(question, text)) for question in QUESTIONS]


def baseline(text: str) -> object:
    return [unicodedata.normalize("NFC", text).split(",") for _ in QUESTIONS]


def nanoseconds(work: Callable[[str], object], text: str) -> float:
    """For each character and question, at the best of three."""
    best = min(timeit.repeat(lambda: work(text), number=1, repeat=3))
    return best * 1e9 / len(text) / len(QUESTIONS)


def main() -> None:
    print("Nanoseconds a character. Linear time keeps each row level.")
    print(f"{'':<12}", *(f"{size:>10,}" for size in SIZES), f"{'growth':>8}{'baseline':>10}")
    for name, piece in PIECES.items():
        texts = [f"x{piece * (size // len(piece))}x." for size in SIZES]
        times = [nanoseconds(postprocess, text) for text in texts]
        growth, floor = times[-1] / times[0], nanoseconds(baseline, texts[-1])
        print(
            f"{name:<12}", *(f"{time:>10.0f}" for time in times), f"{growth:>7.1f}x{floor:>10.1f}"
        )


if __name__ == "__main__":
    main()
