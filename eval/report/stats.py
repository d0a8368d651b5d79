"""The statistics behind reports and comparisons. Every interval is a 95% one."""

import math
from collections import Counter
from collections.abc import Sequence

Z = 1.959964
_STEPS = 240  # Scores are rounded to whole 240ths, so that sums can be compared exactly.


def wilson(right: float, total: int) -> tuple[float, float]:
    """Return the Wilson interval of a proportion, which stays reliable near 0% and 100%."""
    share, pull = right / total, Z**2 / total
    centre = (share + pull / 2) / (1 + pull)
    half = Z * math.sqrt((share * (1 - share) + pull / 4) / total) / (1 + pull)
    return max(0.0, round(centre - half, 12)), min(1.0, round(centre + half, 12))


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """The interval of the mean of per-task differences, each from -1 to 1.

    This is Agresti and Min's method: half a win, half a loss and one tie are added, so that two
    runs which agree on a few tasks do not get an interval of zero width.
    """
    total = len(differences) + 2
    mean = sum(differences) / total
    mean_square = (sum(difference**2 for difference in differences) + 1) / total
    half = Z * math.sqrt((mean_square - mean**2) / total)
    return max(-1.0, mean - half), min(1.0, mean + half)


def paired_test(differences: Sequence[float]) -> float:
    """The exact two-sided p-value of the per-task differences, each from -1 to 1.

    If two variants were equally good, each difference would be as likely to have the other sign.
    The p-value is the share of all choices of signs whose sum is at least as far from 0 as the
    observed sum. With one run of each variant, this is McNemar's test.
    """
    wholes = [round(difference * _STEPS) for difference in differences]
    ways = Counter({0: 1})  # How many choices of signs give each sum.
    for size, count in Counter(abs(whole) for whole in wholes if whole).items():
        before, ways = ways, Counter()
        for plus in range(count + 1):
            shift, choices = size * (2 * plus - count), math.comb(count, plus)
            for total, times in before.items():
                ways[total + shift] += times * choices
    observed = abs(sum(wholes))
    return sum(times for total, times in ways.items() if abs(total) >= observed) / ways.total()


def pass_at_k(right: int, tries: int, k: int) -> float:
    """The chance that `k` of a task's `tries`, drawn at random, include a right one."""
    return 1 - math.comb(tries - right, k) / math.comb(tries, k)
