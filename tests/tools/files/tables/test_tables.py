"""The table that is preloaded as `df`, from a CSV file and from the same cells in a sheet."""

import csv
import io
import re
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import PatternFill

from tools.base.document import Source
from tools.files.parse import parse
from tools.files.preview import preview


def load(name, limit=16_000):
    """The frames as lists of values by column, with None for NaN, and the preview."""
    shown = preview(name, lambda: parse(Source(Path(name).absolute(), Path.cwd())), "", limit)
    assert not shown.failed, shown.text
    variables = {"read_file": str}
    exec(shown.load, variables)
    frames = [variables[each] for each in shown.variables if each.startswith("df")]
    return [df.astype(object).where(df.notna(), None).to_dict("list") for df in frames], shown.text


def as_csv(text, name="a.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def as_sheet(text):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(text)):
        is_number = re.compile(r"-?(0|[1-9]\d*)(\.\d*[1-9])?").fullmatch
        book.active.append([float(cell) if is_number(cell) else cell or None for cell in row])
    book.save("a.xlsx")
    return "a.xlsx"


BOTH = pytest.mark.parametrize("save", [as_csv, as_sheet])
FRUIT = "Fruit,Crates\nPears,14\nPlums,9\nFigs,5\n"
DAYS = ["Mon", "Tue", "Wed", "Thu"]
FRAME = {"Fruit": ["Pears", "Plums", "Figs"], "Crates": [14, 9, 5]}


@BOTH
@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FRUIT, "df is A1:B4"),
        (f"Harvest\n\n{FRUIT}", "Without the title (row 1)"),
        (f"Harvest\nBy the shed\n{FRUIT}", "df is A3:B6"),
        (f"Exported:,2024-05-01\nBy:,Shed\n\n{FRUIT}", "df is A4:B7"),
        (f"Report,Harvest\nOwner,Shed\nStatus,Final\n\n{FRUIT}", "df is A5:B8"),
        (f"Harvest,,,Printed 1 May\n\n{FRUIT}", "df is A3:B6"),
        (f"{FRUIT}Total,28\n", "Without the Total row (row 5)"),
        (f"{FRUIT}All fruit,28\n", "Without the All fruit row"),
        (f"{FRUIT},28\n", "Without the last row"),
        (f"{FRUIT}\nGrand total:,28\n\nSource: the shed\nChecked in May\n", "the notes under"),
        (f"{FRUIT}Summe,28\nCounted by hand\n", "the notes under"),
        (f"{FRUIT}Total,28\nAverage,9.33\n", "Without the Total row"),
        (f"{FRUIT},28\nChecked by the auditor\n", "Without the last row"),
        (f"{FRUIT},28\nAverage,9.33\n", "Without the last row"),
        (f"{FRUIT}-----,-----\nTotal,28\n", "lines of dashes (row 5)"),
        (f"# Made on 1 May, by the shed\n# Unit: crates\n{FRUIT}", "df is A3:B6"),
        (f"{FRUIT}* Figs were estimated\n", "the notes under"),
        ("Fruit,Crates\nPears,14\nFruit,Crates\nPlums,9\nFigs,5\n", "repeated header (row 3)"),
        ("Fruit,Crates\nPears,14\n\nPlums,9\nFigs,5\n", "df is A1:B5"),
        ("Fruit,Crates,,Ask the shed\nPears,14\nPlums,9\nFigs,5\n", "df is A1:B4"),
        ("Fruit,Crates\nPears,14,,see,also\nPlums,9\nFigs,5\n", "outside the table"),
        ("\n\n,,Fruit,Crates\n,,Pears,14\n,,Plums,9\n,,Figs,5\n", "df is C3:D6"),
        ("Fruit,Crates\nPears,14\nPlums,9\nSubtotal,23\nFigs,5\nSubtotal,5\nTotal,28\n", "totals"),
    ],
)
def test_what_stands_around_a_table_is_left_out(save, text, said):
    frames, shown = load(save(text))
    assert frames[0] == FRAME
    assert said in shown


@BOTH
@pytest.mark.parametrize(
    ("text", "second"),
    [
        (f"{FRUIT}\nVan,Load\nRed,20\nBlue,10\n", {"Van": ["Red", "Blue"], "Load": [20, 10]}),
        (f"{FRUIT}\nVans\nVan,Load,Km\nRed,20,3\n", {"Van": ["Red"], "Load": [20], "Km": [3]}),
        (
            f"{FRUIT}Total,28\n\nVan,Driver,Town\nRed,Ann,Holm\nBlue,Bo,Skerry\n",
            {"Van": ["Red", "Blue"], "Driver": ["Ann", "Bo"], "Town": ["Holm", "Skerry"]},
        ),
        (
            "Fruit,Crates,,Van,Load\nPears,14,,Red,20\nPlums,9,,Blue,10\nFigs,5,,Tan,1\n",
            {"Van": ["Red", "Blue", "Tan"], "Load": [20, 10, 1]},
        ),
    ],
)
def test_a_second_table_gets_its_own_frame(save, text, second):
    assert load(save(text))[0] == [FRAME, second]


@BOTH
@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("Pears,14\nPlums,9\n", {"column1": ["Pears", "Plums"], "column2": [14, 9]}),
        (
            "Town,2023,2024\nHolm,4,5\nAy,6,9\n",
            {"Town": ["Holm", "Ay"], "2023": [4, 6], "2024": [5, 9]},
        ),
        ("a,b,c\n1,2,3\n2,4,6\n3,6,9\n", {"a": [1, 2, 3], "b": [2, 4, 6], "c": [3, 6, 9]}),
        ("a,b\n2000,1999\n35,70\n9,8\n", {"a": [2000, 35, 9], "b": [1999, 70, 8]}),
        ("n,kg\nA,5\nB,6\n\nC,2000\nD,7\n", {"n": list("ABCD"), "kg": [5, 6, 2000, 7]}),
        (
            "Farm,Crates,\n,Pears,Plums\nHill,14,9\n",
            {"Farm": ["Hill"], "Crates Pears": [14], "Crates Plums": [9]},
        ),
        (
            ",2023,,2024,\nFarm,In,Out,In,Out\nHill,1,5,3,4\n",
            {"Farm": ["Hill"], "2023 In": [1], "2023 Out": [5], "2024 In": [3], "2024 Out": [4]},
        ),
        (
            ",2023,,2024,\nFarm,In,Out,In,Out\nHill,1,2,3,4\nAy,5,7,6,9\n",
            {"Farm": ["Hill", "Ay"], "2023 In": [1, 5], "2023 Out": [2, 7]}
            | {"2024 In": [3, 6], "2024 Out": [4, 9]},
        ),
        ("Fruit,Mass\n,(kg)\nPears,14\n", {"Fruit": ["Pears"], "Mass (kg)": [14]}),
        (
            "n,a,b\nA,shut,shut\nB,1,2\nC,3,5\n",
            {"n": list("ABC"), "a": ["shut", "1", "3"], "b": ["shut", "2", "5"]},
        ),
        ("n,kg\nA,5\nB,6,late\n", {"n": ["A", "B"], "kg": [5, 6], "column3": [None, "late"]}),
        ("n,kg\nA,5\nB,\n", {"n": ["A", "B"], "kg": [5, None]}),
        ("n,kg\nA,5\nB,6\nC,11\n", {"n": list("ABC"), "kg": [5, 6, 11]}),
        ("n,kg\nTotal,5\nB,6\nC,2\n", {"n": ["Total", "B", "C"], "kg": [5, 6, 2]}),
        (
            "No,n,kg\n1,A,5\n2,B,6\n3,C,2\n4,Total,13\n",
            {"No": [1, 2, 3], "n": list("ABC"), "kg": [5, 6, 2]},
        ),
        ("day,n\nMon,2\nTue,3\nWed,5\nThu,10\n", {"day": DAYS, "n": [2, 3, 5, 10]}),
        ("n\n2\n3\n5\n10\n", {"n": [2, 3, 5, 10]}),
        ("Year,n\n2021,2\n2022,3\n,5\n", {"Year": [2021, 2022], "n": [2, 3]}),
        (
            "day,n\nMon,2\n,3\nWed,5\n,10\n",
            {"day": ["Mon", None, "Wed", None], "n": [2, 3, 5, 10]},
        ),
        (
            "day,n,kg\nMon,2,7\nTue,3,1\nWed,5,4\nWeek,10,12\n",
            {"day": DAYS[:3], "n": [2, 3, 5], "kg": [7, 1, 4]},
        ),
        (
            "first,both,\n,second,third\n1,2,3\n3,4,5\n7,6,1\n",
            {"first": [1, 3, 7], "both second": [2, 4, 6], "both third": [3, 5, 1]},
        ),
        ("Year,kg\n2021,5\n2022,6\nTotal,11\n", {"Year": [2021, 2022], "kg": [5, 6]}),
        (
            "n,kg,Price\nA,5,1.5\nB,6,2\nTotal,11,\n",
            {"n": ["A", "B"], "kg": [5, 6], "Price": [1.5, 2]},
        ),
        (
            'n,Cost\nA,"$1,200"\nB,$9.50\nTotal,"$1,209.50"\n',
            {"n": ["A", "B"], "Cost": [1200, 9.5]},
        ),
    ],
)
def test_no_row_of_data_is_lost(save, text, frame):
    assert load(save(text))[0] == [frame]


@BOTH
@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("Subtotal,28\nTax,2\nTotal,30\n", "'Tax' (row 6)."),
        ("Harvest,28\n", "'Harvest' (row 5)."),
        ("Harvest,28\nAverage,9.33\n", "'Harvest' (row 5), 'Average' (row 6)."),
        ("Subtotal,28\nLimes,1\nDates,3\nSubtotal,4\nYear,32\n", "'Year' (row 9)."),
        ("\nTarget,40\n", "'Target' (row 6)."),
        ("Autumn,28\nLimes,1\nDates,3\nWinter,4\n", "'Autumn' (row 5), 'Winter' (row 8)."),
    ],
)
def test_rows_that_may_not_be_data_are_named(save, rows, named):
    assert f"a total or a summary: {named}" in load(save(FRUIT + rows))[1]


@BOTH
def test_a_total_that_is_not_the_sum_is_kept_with_a_warning(save):
    frames, shown = load(save(f"{FRUIT}Total,6\n"), limit=1000)
    assert frames[0]["Crates"] == [14, 9, 5, 6]
    assert "check whether it is a total" in shown


@BOTH
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.50", "($9.00)", "-$3"], [1200.5, -9, -3]),
        (["1.200,50 €", "9,00 €", "3 €"], [1200.5, 9, 3]),
        (["¥1,200", "¥30", "n/a"], [1200, 30, None]),
        (["CHF 1'200.50", "CHF 9.-"], [1200.5, 9]),
        (["7,75", "1,250"], [7.75, 1.25]),
        (["1,250", "12,000,000"], [1250, 12_000_000]),
        (["4.5%", "10%"], [4.5, 10]),
        (["$1,200", "$ -", "($3)"], [1200, 0, -3]),
        (["$1.2M", "$300K", "$5"], [1_200_000, 300_000, 5]),
        (["$1.25 billion", "$2 bn"], [1_250_000_000, 2_000_000_000]),
        (["5m", "6m"], None),
        (["\uff11\uff12\uff0e\uff15", "3"], [12.5, 3]),
        (["Ko\u0308ln", "Holm"], ["Köln", "Holm"]),
        (["1.10", "1.5", "2.75"], [1.1, 1.5, 2.75]),
        (["3.10", "3.8", "3.12"], None),
        (["$5", "€6"], None),
        (["3.1", "3.10", "3.2"], None),
        (["3.9", "3.10", "3.11"], None),
        (["1.2.3", "1.20.3"], None),
        (["007", "012"], None),
        (["12E3", "45E6"], None),
        (["None", "nuts", "NA"], None),
    ],
)
def test_money_becomes_numbers_and_codes_stay(save, cells, values):
    text = "n,x\n" + "".join(f'{name},"{cell}"\n' for name, cell in zip("ABC", cells, strict=False))
    assert load(save(text))[0][0]["x"] == (values or cells)


@pytest.mark.parametrize(
    ("day", "said"),
    [("13/02", "the day first."), ("02/13", "the month first."), ("03/02", "day or the month")],
)
def test_the_order_of_day_and_month_is_told(day, said):
    assert said in load(as_csv(f"Day,kg\n01/02/2024,5\n{day}/2024,6\n"))[1]


def test_rows_that_are_longer_than_the_header_are_named():
    assert "split in two, in row 3" in load(as_csv("n,kg\nA,5\nB,1,200\nC,7\n"))[1]
    assert "names fit their columns" in load(as_csv("n,kg\n1,A,5\n2,B,6\n3,C,9\n"))[1]


def test_a_number_that_can_be_read_two_ways_stays_text():
    frames, shown = load(as_csv("Obst;Kisten\nBirnen;1.500\nFeigen;9\n"))
    assert frames[0]["Kisten"] == ["1.500", "9"]
    assert "1.500 may be 1.500 or 1500" in shown


def test_dots_that_may_mark_thousands_are_pointed_out():
    frames, shown = load(as_csv("town,people\nAue,1.500\nBonn,12.300\nCelle,950\n"), limit=1000)
    assert frames[0]["people"] == [1.5, 12.3, 950]
    assert "whether the dots mark thousands: it would then be 1500" in shown
    assert "thousands" not in load(as_csv("town,share\nAue,1.500\nBonn,0.300\n"))[1]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_csv_named_txt_is_a_table(separator):
    assert load(as_csv(FRUIT.replace(",", separator), "a.txt"))[0] == [FRAME]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ann, hello\nThe ferry, I think, is late.\nYours, Bo\n",
        "Roses are red, they say\nViolets are blue, they say\n",
        "2024-05-01 10:00:01,123 INFO started the pump\n2024-05-01 10:00:02,456 INFO pump is up\n",
    ],
)
def test_prose_with_commas_is_no_table(text):
    assert load(as_csv(text, "a.txt")) == ([], text.strip())


def test_a_clean_table_gets_no_remark_in_a_short_preview():
    assert load(as_csv(FRUIT), limit=1000)[1].endswith("| Figs | 5 |")
    assert [path.name for path in Path.cwd().iterdir()] == ["a.csv"]


def test_a_visible_sheet_with_data_comes_first():
    book = openpyxl.Workbook()
    book.active.append(["Fruit", "Crates"])
    book.active.append(["Pears", 900])
    book.active.sheet_state = "hidden"
    for rows in (["Harvest report"], ["By the shed"]), csv.reader(io.StringIO(FRUIT)):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    frames, shown = load("a.xlsx")
    assert frames[0] == FRAME
    assert "That sheet is hidden" in shown


def test_what_only_a_sheet_has():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Farm", "Day", "Took", "Rate", "Bonus", "Twice"])
    sheet.append(["Hill", date(2024, 3, 1), timedelta(hours=30), 0.045, 100, "=D2*2"])
    sheet.append([None, date(2024, 3, 2), timedelta(hours=1), 0.5, None, "=D3*2"])
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("E2:E3")
    sheet["D2"].number_format = "0.0%"
    sheet.row_dimensions[3].hidden = True
    for row in sheet["A1:Z40"]:
        for cell in row:
            cell.fill = PatternFill("solid", fgColor="FFFFFF")
    book.save("a.xlsx")
    (frame,), shown = load("a.xlsx", limit=2000)
    assert frame["Farm"] == ["Hill", "Hill"]
    assert frame["Bonus"] == [100, None]
    assert [day.day for day in frame["Day"]] == [1, 2]
    assert frame["Took"] == [timedelta(hours=30), timedelta(hours=1)]
    for said in ("hidden row 3", "0.045 as 4.5%", "no stored result are NaN, in 'Twice'"):
        assert said in shown


def test_one_very_long_row_does_not_widen_the_others():
    text = "n,kg\n" + "A,1\n" * 5000 + "B," + "2," * 16_000 + "\n"
    document = parse(Source(Path(as_csv(text)).absolute(), Path.cwd()))
    assert len(document.text) < 10 * len(text)
    (frame,), shown = load("a.csv")
    assert (len(frame), sum(frame["kg"])) == (3, 5002)
    assert "joined in one" in shown


@given(
    st.lists(
        st.tuples(st.sampled_from(["Pears", "Figs", "Old plums"]), st.integers(-3000, 3000)),
        min_size=1,
        max_size=8,
    )
)
def test_a_plain_table_keeps_its_rows(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "plain.csv"
    path.write_text("n,kg\n" + "".join(f"{n},{kg}\n" for n, kg in rows), encoding="utf-8")
    assert parse(Source(path, path.parent)).kind == f"table with {len(rows)} rows"


def test_dates_with_a_stray_number_are_not_called_numbers():
    days = "".join(f"2024-05-{day},Holm\n" for day in range(10, 20))
    assert "not numbers" not in load(as_csv(f"day,town\n{days}0,Skerry\n{days}"))[1]
