"""Whatever stands on a page, laying it out neither fails nor loses a word."""

import random
import re

import numpy as np
import pytest

from tools.finance.tables.grids import as_table
from tools.pdf.geometry.boxes import Box
from tools.pdf.geometry.rules import Rules
from tools.pdf.layout import find_blocks
from tools.pdf.reading import PageContent, whole_tables

WORDS = (
    "Total the of berth Wick 12 1,204 (7) 2019 0.5% $ % ) - • a. Table 1 売 上 שלום ..... net- ※1"
)


def random_page(draw):
    xs = sorted(draw.sample(range(20, 560, 10), draw.randint(1, 7)))
    words, lines, y = [], [], 20
    for _ in range(draw.randint(1, 25)):
        y += draw.choice([0, 5, 12, 12, 12, 14, 40])
        for x in draw.sample(xs, draw.randint(1, len(xs))) if draw.random() < 0.4 else xs:
            for _ in range(draw.choice([1, 1, 1, 2, 7])):
                text = draw.choice(WORDS.split()) if draw.random() < 0.7 else f"w{len(words)}w"
                words.append(
                    Box(text, x, y, x + 4 * len(text), y + draw.choice([10] * 20 + [0, 30]))
                )
                x += 4 * len(text) + draw.choice([2, 2, 4])
        if draw.random() < 0.4:
            lines.append((draw.choice([xs[0]] * 3 + xs) - 3, y + 11, 600, y + 11))
    if draw.random() < 0.5:
        lines += [(x - 3, 15, x - 3, y + 11) for x in [*xs, 603] if draw.random() < 0.8]
    nothing = np.empty((0, 4))
    return words, Rules.of(np.array(lines, float).reshape(-1, 4), nothing, nothing)


@pytest.mark.parametrize("seed", range(4))
def test_no_word_is_lost(seed):
    draw = random.Random(seed)
    for _ in range(60):
        words, rules = random_page(draw)
        page = PageContent(find_blocks(words, rules), [], 0)
        found = set(re.findall(r"w\d+w", page.to_markdown()))
        assert found == {word.text for word in words if word.text.endswith("w")}
        assert all(as_table(parts).rows for parts in whole_tables({1: page}))
