import json

import pytest

from agent import coerce_answer
from eval import Task, load_tasks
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
    with pytest.raises(InputError, match="no validation split"):
        load_tasks("copy")
    with pytest.raises(InputError, match="no task of level 3"):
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
        ('{"task_id": "b", "Question": "B?", "file_name": "b.csv"}', "Task b needs the file"),
        ('{"task_id": "b", "Question": "B?", "file_name": "../.env"}', "in or below"),
    ],
)
def test_a_bad_task_is_named(tmp_path, second, words):
    (tmp_path / "t.jsonl").write_text(
        f'{{"task_id": "a", "Question": "A?"}}\n{second}', encoding="utf-8"
    )
    with pytest.raises(InputError, match=words):
        load_tasks("t.jsonl")
