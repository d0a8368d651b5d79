import random

from tools.finance.statements.structure import Structure
from tools.finance.tables.table import Cell, Row


def structure(*rows):
    cells = [
        Row(label, tuple(Cell(v, str(v), (0, 0, 1, 1)) for v in values), 1)
        for label, *values in rows
    ]
    return Structure(cells, range(len(rows[0]) - 1))


def terms(found):
    return {at: subtotal.terms for at, subtotal in found.subtotals.items()}


def test_signs_are_found_and_a_subtotal_stands_in_for_its_terms():
    found = structure(
        ("Sales", 9417, 8652),
        ("Costs", 5231, 4873),
        ("Gross profit", 4186, 3779),
        ("Interest income", 113, 97),
        ("Interest expense", 411, 389),
        ("Income before tax", 3888, 3487),
    )
    assert terms(found) == {2: {0: 1, 1: -1}, 5: {2: 1, 3: 1, 4: -1}}
    assert (found.start(5), found.sign(1, 5), found.common_total([0, 4])) == (0, -1, 5)


def test_the_last_line_of_a_balance_sheet_is_not_the_assets_less_the_others():
    found = structure(
        ("Total assets", 11570, 10992),
        ("Total liabilities", 5147, 5209),
        ("Capital", 2001, 2001),
        ("Retained earnings", 4422, 3782),
        ("Total equity", 6423, 5783),
    )
    assert terms(found) == {4: {2: 1, 3: 1}}


def test_a_sum_that_holds_only_while_a_row_is_empty_is_no_failure():
    found = structure(
        ("Operating loss", -3721, -1553),
        ("Impairment", 0, 2331),
        ("Interest", -1563, -1771),
        ("Net loss", -5284, -5655),
    )
    assert found.subtotals[3].terms == {0: 1, 1: -1, 2: 1}
    assert not found.subtotals[3].misses


def test_unrelated_figures_seldom_seem_to_fail_a_sum_and_a_misprint_is_found():
    generator = random.Random(1)
    alarms = found = 0
    for _ in range(200):
        lines = [
            ("Line", generator.randint(50, 9000), generator.randint(50, 9000)) for _ in range(8)
        ]
        unrelated = ("Total", generator.randint(50, 30000), generator.randint(50, 30000))
        alarms += sum(len(sum_.misses) for sum_ in structure(*lines, unrelated).subtotals.values())
        misprinted = ("Total", sum(line[1] for line in lines), sum(line[2] for line in lines) + 90)
        found += sum(len(sum_.misses) for sum_ in structure(*lines, misprinted).subtotals.values())
    assert alarms <= 2
    assert found == 200
