import json
from datetime import datetime

import openpyxl
import pytest

from agent import coerce_answer
from eval import Task, load_tasks
from eval.tasks.task import load_task_set
from tests.eval.tasks.fake_hub import FILES
from tools import InputError, read_file


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def test_the_sample():
    tasks = load_tasks("sample")
    attached = [task for task in tasks if task.file]
    assert len(tasks) >= 20
    assert 0.4 <= len(attached) / len(tasks) <= 0.6
    assert all(read_file(task.file) for task in attached)
    assert all(coerce_answer(task.question, task.reference) == task.reference for task in tasks)


def test_a_folder_in_gaias_layout(tmp_path):
    folder = tmp_path / "copy/2023/test"
    write(
        folder / "metadata.jsonl",
        {"task_id": "0-0-0-0-0", "Question": "Dummy", "Level": 0},
        {"task_id": "a", "Question": "A?", "Level": 1, "Final answer": "?", "file_name": "a.txt"},
        {"task_id": "b", "Question": "B?", "Level": "1", "Annotator Metadata": {"Steps": "Look"}},
        {"task_id": "c", "Question": "C?", "Level": "2", "file_name": ""},
    )
    (folder / "a.txt").touch()
    expected = [Task("a", "A?", None, "1", folder / "a.txt"), Task("b", "B?", None, "1")]
    assert load_tasks("copy", split="test", levels=[1]) == expected
    assert load_tasks(folder, levels=["1"], limit=1) == expected[:1]
    assert len(load_tasks("copy", split="test")) == 3
    assert load_task_set(folder).split == "test"
    with pytest.raises(InputError, match="no validation split"):
        load_tasks("copy")
    with pytest.raises(InputError, match=r"no task of level 3\. Its levels are: 1, 2"):
        load_tasks(folder, levels=[3])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "t.jsonl",
            '\r\n{"task_id": 7, "Question": "Café, how much?", "Final answer": 1.50}\r\n\r\n',
        ),
        ("t.json", '[\n {"id": "7", "question": "Café, how much?", "answer": "1.50"}\n]'),
        ("t.csv", 'Task ID,Question,Final answer\r\n7,"Café, how much?",1.50\r\n,,\r\n'),
        ("t.CSV", "Week 3;;\n\nid;question;answer\n7;Café, how much?;1.50\n"),
        ("t.tsv", "id\tquestion\tanswer\n7\tCafé, how much?\t1.50\n"),
    ],
)
def test_a_task_file_as_people_save_it(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert load_tasks(name) == [Task("7", "Café, how much?", "1.50")]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ('{"task_id": "a", "Question": "B?"}', "line 2: the id a is used twice"),
        ('{"task_id": "b"}', "line 2: the task has no question"),
        ('{"Question": "B?"}', "line 2: the task has no task_id"),
        ('{"task_id": "b", "Question": }', "line 2: not JSON"),
        ('"b"', "line 2: a task must be a JSON object"),
        (
            '{"task_id": "b", "Question": "B?", "file_name": "b.csv"}',
            "line 2: task b needs the file",
        ),
        ('{"task_id": "b", "Question": "B?", "file_name": "../.env"}', "in or below"),
    ],
)
def test_a_bad_task_is_named(tmp_path, second, words):
    (tmp_path / "t.jsonl").write_text(
        f'{{"task_id": "a", "Question": "A?"}}\n{second}', encoding="utf-8"
    )
    with pytest.raises(InputError, match=words):
        load_tasks("t.jsonl")


def test_a_copy_in_the_parquet_layout(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "GAIA.py").touch()
    [task] = load_tasks(tmp_path, course=True)
    assert (task.reference, task.level, task.file) == (
        "007",
        "1",
        tmp_path / "2023/validation/a.txt",
    )
    assert [task.task_id for task in load_tasks(tmp_path, ids=["d", "b"])] == ["b", "d"]
    assert len(load_tasks(tmp_path, split="test")) == 300
    for selection, words in [
        ({"ids": ["b", "z"]}, "no task with the id z"),
        ({"ids": ["b"], "levels": [2]}, "no task of level 2 among those ids"),
        ({"levels": [2], "course": True}, "for the course"),
        ({"revision": "main"}, "not on the Hub"),
    ]:
        with pytest.raises(InputError, match=words):
            load_tasks(tmp_path, **selection)


def test_a_workbook_gives_answers_as_they_were_typed(tmp_path):
    typed = {
        "007": (7, "000"),
        "1.50": (1.5, "0.00"),
        "-0.50": (-0.5, "0.00"),
        "3.14159": (3.14159, "0.00"),
        "1200": (1200, "#,##0"),
        "7%": (0.07, "0%"),
        "0": (0, "General"),
        "0.3": (0.1 + 0.2, "General"),
        "0.00001": (1e-5, "General"),
        "2024-03-01": (datetime(2024, 3, 1), "yyyy-mm-dd"),
        "0042": ("0042", "@"),
    }
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Week 3"], [], ["ID", "Question", "Answer", "Level"]):
        sheet.append(row)
    for number, (value, shape) in enumerate(typed.values()):
        sheet.append([number, "Q?", value, 1.0, "a note in the margin"])
        sheet.cell(sheet.max_row, 3).number_format = shape
    book.save("t.xlsx")
    assert [task.reference for task in load_tasks("t.xlsx", levels=[1])] == list(typed)


def test_tasks_under_a_name_with_gaps_from_pandas(tmp_path):
    text = '{"version": 2, "tasks": [{"id": "a", "question": "A?", "answer": 0, "file": NaN}]}'
    (tmp_path / "t.json").write_text(text, encoding="utf-8")
    assert load_tasks("t.json") == [Task("a", "A?", "0")]


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.csv", "t.jsonl", "t.pdf"])
@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.example"])
def test_a_file_that_holds_no_tasks_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        load_tasks(name)


def test_a_level_however_it_is_written(tmp_path):
    levels = [1, "1.0", "1.00E+00", "Level 1", "\uff11", "10", "easy"]
    rows = ({"id": n, "question": "Q?", "level": level} for n, level in enumerate(levels))
    tasks = load_tasks(write(tmp_path / "t.jsonl", *rows))
    assert [task.level for task in tasks] == [*"11111", "10", "easy"]


def test_a_set_without_ids_gets_some_that_survive_sorting_and_a_corrected_answer(tmp_path):
    rows = [{"problem": text, "answer": "x"} for text in ("A?", "B?", "A?")]
    first = {task.task_id: task.question for task in load_tasks(write(tmp_path / "t.jsonl", *rows))}
    changed = [{"problem": "New?"}, *(row | {"answer": "y"} for row in reversed(rows))]
    later = load_tasks(write(tmp_path / "t.jsonl", *changed))
    assert len(first) == 3
    assert {task.task_id: task.question for task in later[1:]} == first


@pytest.mark.parametrize(
    ("name", "text", "extra"),
    [
        (
            "t.csv",
            "metadata,problem,answer\n\"{'topic': 'Art'}\",A?,x\n",
            {"metadata.topic": "Art"},
        ),
        ("t.tsv", "\tPrompt\tAnswer\tkind\n0\tA?\tx\tTabular\n", {"kind": "Tabular"}),
        ("t.jsonl", '{"input": [{"role": "user", "content": "A?"}], "target": "x"}', {}),
        (
            "t.json",
            '{"prompt": "Hi", "rows": [{"input": "A?", "target": "x", "n": 1}]}',
            {"n": "1"},
        ),
        ("t.csv", "question,prompt,answer\nA?,Be brief,x\n", {"prompt": "Be brief"}),
    ],
)
def test_the_usual_column_names_are_known_and_other_columns_are_kept(tmp_path, name, text, extra):
    (tmp_path / name).write_text(text, encoding="utf-8")
    [task] = load_tasks(name)
    assert (task.question, task.reference, task.columns) == ("A?", "x", extra)


def test_a_list_of_questions_alone(tmp_path):
    (tmp_path / "t.csv").write_text("Question\nWhat is it?\nWho is it?\n", encoding="utf-8")
    assert [task.question for task in load_tasks("t.csv")] == ["What is it?", "Who is it?"]


def test_the_user_names_other_columns(tmp_path):
    (tmp_path / "t.csv").write_text("Week 3,,\nFrage,answer,Gold\nA?,long,x\n", encoding="utf-8")
    [task] = load_tasks("t.csv", columns={"question": "frage", "answer": "Gold"})
    assert (task.question, task.reference, task.columns) == ("A?", "x", {"answer": "long"})
    for columns, words in [
        ({}, "--column question=NAME"),
        (
            {"question": "Frage", "answer": "Silver"},
            "no column Silver. It has: Frage, answer, Gold",
        ),
        ({"query": "Frage"}, "no part called query"),
    ]:
        with pytest.raises(InputError, match=words):
            load_tasks("t.csv", columns=columns)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "question,answer,reference\nSeats?,1748,Smith 2020\nPeak?,,Jones 2019\n"),
        (
            "t.jsonl",
            '{"question": "Seats?", "answer": 1748, "reference": "Smith 2020"}\n'
            '{"question": "Peak?", "reference": "Jones 2019"}',
        ),
    ],
)
def test_a_missing_answer_is_not_taken_from_another_column(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    tasks = load_tasks(name)
    assert [task.reference for task in tasks] == ["1748", None]
    assert tasks[1].columns == {"reference": "Jones 2019"}
    assert load_tasks(tasks) == tasks


def test_an_empty_column_of_answers_is_pointed_out(tmp_path, caplog):
    (tmp_path / "t.csv").write_text("question,answer,target\nSeats?,,1748\n", encoding="utf-8")
    assert load_tasks("t.csv")[0].reference is None
    assert "--column answer=target" in caplog.text


def test_joined_sets_may_name_their_columns_differently(tmp_path):
    rows = {"Question": "A?", "Final answer": "1"}, {"problem": "B?", "answer": "2"}
    assert [task.reference for task in load_tasks(write(tmp_path / "t.jsonl", *rows))] == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.csv", "question,answer,answer\nSeats?,1748,1700\n", "2 columns called answer"),
        ("t.csv", "question,answer,Answer\nSeats?,1748,1700\n", "'answer' and 'Answer' differ"),
        ("t.json", '{"question": "A?", "answer": 1, "answer": 2}', "2 columns called answer"),
        ("t.csv", "question,answer,level\nSeats?,1,748,\nPeak?,Dome,1\n", "row 2: more cells"),
        ("t.csv", "question\nSeats?,1748\nPeak?,Dome\n", "row 2: more cells"),
    ],
)
def test_a_file_that_can_be_read_two_ways_is_refused(tmp_path, name, text, words):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=words):
        load_tasks(name)


def test_every_row_may_end_in_a_comma(tmp_path):
    (tmp_path / "t.csv").write_text("question,answer\nA?,1,\nB?,2,\n", encoding="utf-8")
    assert [task.reference for task in load_tasks("t.csv")] == ["1", "2"]


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_list_of_questions_may_hold_commas(tmp_path, quote):
    questions = ["How many seats?", "If a, b and c are 1,000; what is a+b?", "Fish &amp;"]
    lines = "".join(f"{quote}{question}{quote}\n" for question in questions)
    (tmp_path / "t.csv").write_text(f"question\n{lines}", encoding="utf-8")
    assert [task.question for task in load_tasks("t.csv")] == questions
