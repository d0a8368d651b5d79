"""A run that is uploaded as a zip."""

import json
import zipfile
from pathlib import Path

import pytest

from eval.course.student import run_zip
from eval.store.run_folder import read_run
from tools import InputError

RUN = {
    "run.json": json.dumps({"format": 1, "task_set": "course"}),
    "tasks.jsonl": '{"task_id": "t1", "question": "Why?"}\n',
    "results.jsonl": '{"task_id": "t1", "status": "answered", "answer": "4"}\n',
}


def zipped(files):
    with zipfile.ZipFile("run.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return Path("run.zip")


def test_only_the_parts_of_a_run_are_unpacked_also_from_a_folder_in_the_zip(tmp_path):
    strays = {"my run/../../out.txt": "", "my run/traces/../../a.1.json": "", "__MACOSX/._a": ""}
    file = zipped({f"my run/{name}": text for name, text in RUN.items()} | strays)
    folder = tmp_path / "runs" / "course"
    run_zip.unpack(file, folder, keep=False)
    assert read_run(folder).finished == {"t1"}
    written = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert written == {*RUN, "run.zip", ".gitignore"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (None, "not the zip of a run"),
        ({"results.jsonl": "{\n"}, "line 1, is damaged"),
        ({"run.json": '{"format": 1, "task_set": "sample"}'}, "not of the course's"),
        ({"run.json": '{"format": 1, "prices": 3}'}, "not the zip of a run"),
        ({"tasks.jsonl": "\n"}, "holds no tasks"),
        ({"tasks.jsonl": "\n" * 1_000_000}, "holds over"),
    ],
    ids=["no zip", "damaged", "other tasks", "odd prices", "no tasks", "too large"],
)
def test_a_bad_upload_leaves_the_present_run_alone(tmp_path, monkeypatch, change, reason):
    monkeypatch.setattr(run_zip, "MAX_BYTES", 1_000_000)
    folder = tmp_path / "course"
    run_zip.unpack(zipped(RUN), folder, keep=False)
    file = zipped(RUN | change) if change else folder / "run.json"
    with pytest.raises(InputError, match=reason):
        run_zip.unpack(file, folder, keep=False)
    assert read_run(folder).finished == {"t1"}


def test_uploaded_records_are_marked_whatever_they_claim(tmp_path):
    header = {"task_id": "t1", "task_digest": "d", "results_before": 1, "uploaded_entries": 0}
    entry = {"kind": "seen", "name": "attempt 1", "seconds": 0, "value": {}}
    record = f"{json.dumps(header)}\n{json.dumps(entry)}\n{json.dumps(entry)}"
    file = zipped(RUN | {"records/t1.jsonl": record, "records/t2.jsonl": '{"task_digest": "d"}\n'})
    run_zip.unpack(file, tmp_path / "run", keep=False)
    [marked] = (tmp_path / "run/records").iterdir()
    lines = list(map(json.loads, marked.read_bytes().splitlines()))
    assert (lines[0]["uploaded_entries"], lines[1:]) == (1, [entry])
