"""Writing a report's row on its company's sheet. Reports on the same period share one row."""

from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    FIELDS,
    MONTHS,
    NOTES,
    PERIOD,
    SOURCE,
    UNIT,
)
from tools.finance.workbook.entry import SEPARATOR, Entry, file_of, in_unit, remarks, shown
from tools.finance.workbook.sheet import Record, Sheet

OTHERS = "Other reports"


def put_row(sheet: Sheet, entry: Entry) -> tuple[str, bool]:
    """Returns what was done, and whether this is the main report for its period."""
    record = entry.record
    if not (found := sheet.find(record, PERIOD)):
        sheet.add(record)
        return f"added to the sheet {sheet.cells.title}", True
    number, old = found
    is_another = file_of(old[SOURCE]) not in ("", entry.file)
    if is_another and _holds_less(entry, old):
        return _put_lesser(sheet, number, old, entry), False
    kept = _kept(old, entry) if not is_another or _is_comparable(old, record) else {}
    others = {}
    if is_another:
        remark = _remark(old[SOURCE], _differences(old, record, entry.money))
        others[OTHERS] = _with_remark(old.get(OTHERS), remark, without=entry.file)
    changes = sheet.update(number, record | kept | others)
    said = [f"{key} {shown(a)} → {shown(b)}" for key, (a, b) in changes.items() if key != OTHERS]
    said = said or ["unchanged"]
    if kept:
        said.append(f"kept {', '.join(kept)}, which this report lacks")
    if formulas := [key for key in sheet.formulas(number) if key in record]:
        said.append(f"kept your formula in {', '.join(formulas)}")
    if is_another:
        said.append(f"{file_of(old[SOURCE])} is now listed under {OTHERS}")
    return "; ".join(said), True


def _holds_less(entry: Entry, old: Record) -> bool:
    """Whether `entry` should lose the row to the report that is already there.

    The report with more figures wins. In a tie the new one wins, unless it lost before or only
    it has warnings. A corrected report always wins.
    """
    if entry.report.corrections:
        return False
    held = sum(isinstance(old.get(key), int | float) for key in {*FIELDS, *entry.money})
    has_lost_before = entry.file in map(file_of, remarks(old.get(OTHERS)))
    is_doubtful = bool(entry.report.warnings) and not old.get(NOTES)
    return len(entry.money) < held + (has_lost_before or is_doubtful)


def _put_lesser(sheet: Sheet, number: int, old: Record, entry: Entry) -> str:
    record = entry.record
    gaps = [key for key in entry.money if old.get(key) is None and _is_comparable(old, record)]
    filled = sheet.update(
        number, {key: in_unit(record[key], record[UNIT], old[UNIT]) for key in gaps}
    )
    earlier = next(
        (remark for remark in remarks(old.get(OTHERS)) if file_of(remark) == entry.file), ""
    )
    gave = [part for part in earlier.partition(": ")[2].split("; ") if part.startswith("gave ")]
    facts = [*gave, *(f"gave {key}" for key in filled), *_differences(record, old, entry.money)]
    remark = _remark(record[SOURCE], [*facts, *entry.report.warnings])
    sheet.update(number, {OTHERS: _with_remark(old.get(OTHERS), remark, without=entry.file)})
    said = f"kept the figures of {file_of(old[SOURCE])}, and listed {entry.file} under {OTHERS}"
    return f"{said} ({'; '.join(facts)})" if facts else said


def _is_comparable(first: Record, second: Record) -> bool:
    pairs = ((first.get(key), second.get(key)) for key in (CURRENCY, MONTHS))
    return all(a is None or b is None or a == b for a, b in pairs)


def _differences(lesser: Record, main: Record, keys: list[str]) -> list[str]:
    """Describe the figures that differ, in the main report's unit. Rounding is ignored."""
    units = [record[UNIT] for record in (lesser, main) if isinstance(record[UNIT], int | float)]
    rounding = max(units) / main[UNIT] if len(set(units)) > 1 else 1e-6
    figures = {key: in_unit(lesser.get(key), lesser[UNIT], main[UNIT]) for key in keys}
    return [
        f"has {key} {shown(figure)}"
        for key, figure in figures.items()
        if figure is not None
        and isinstance(main.get(key), int | float)
        and abs(figure - main[key]) >= rounding
    ]


def _remark(source: str, facts: list[str]) -> str:
    return f"{source}: {'; '.join(facts)}" if facts else source


def _with_remark(cell: object, remark: str, without: str) -> str:
    others = [other for other in remarks(cell) if file_of(other) not in (without, file_of(remark))]
    return SEPARATOR.join(sorted([*others, remark]))


def _kept(old: Record, entry: Entry) -> Record:
    """The old values to keep where the new report has none, such as figures that were typed in.

    A value is not kept if the user has removed it, or has named other pages to read.
    """
    new, values = entry.record, entry.report.values
    if any(name.startswith("pages") for name in entry.report.corrections):
        return {}
    removed = {key for key, value in values.items() if value.source == "user"}
    lacking = [key for key, value in new.items() if value is None and key not in (NOTES, *removed)]
    return {
        key: in_unit(old[key], old[UNIT], new[UNIT])
        if isinstance(old[key], int | float) and key in values and key not in (COMPANY, PERIOD)
        else old[key]
        for key in lacking
        if old.get(key) is not None
    }
