"""Text, tables, archives, and files that cannot be read."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tools import InputError, read_file
from tools.base import limits
from tools.base.document import Source
from tools.files.parse import parse
from tools.text.excerpts import LongText, split_text


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, "../outside"
        archive.addfile(link)
    return data.getvalue()


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def read(name, data):
    Path(name).write_bytes(data)
    return read_file(name)


@pytest.mark.parametrize(
    "name", ["a.json", "a.jsonld", "a.xml", "a.html", "a.py", "a.pdb", "a.png", "a"]
)
def test_text_comes_as_it_is(name):
    text = '{"a_b": "<x> é | 007"}\n  indented\n'
    assert read(name, text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'code,town,sum\n007,Orléans,"1,200.5"\n012,Köln,3\n'),
        ("a.csv", "Sales, spring;;\r\n\r\ncode;town;sum\r\n007;Orléans;1.200,5\r\n012;Köln;3\r\n"),
        ("a.csv", "sep=;\ncode;town;sum\n007;Orléans;1200.5\n012;Köln;3\n"),
        ("a.tsv", "code\ttown\tsum\r007\tOrléans\t1200.5\r012\tKöln\t3\r"),
        ("a.xls", "code|town|sum\n007|Orléans|1200.5\n012|Köln|3"),
        ("a", "code, town, sum\n007, Orléans, 1200.5\n012, Köln, 3\n"),
    ],
)
def test_a_table_as_people_save_it(name, text, encoding):
    assert "| code | town | sum |\n|---|---|---|\n| 007 | Orléans | 1" in read(
        name, text.encode(encoding)
    )
    if encoding == "cp1252":
        agent = GaiaAgent(model=Scripted(final("[df.code[0], df.town[1], df['sum'].sum()]")))
        assert agent.answer("What?", file=name).raw == ["007", "Köln", 1203.5]


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("name,qty\napple,3,\npear,4,\n", [["apple", 3], ["pear", 4]]),
        ("Tag;Betrag\n01.02.2024;1.234,56\n", [["01.02.2024", 1234.56]]),
        ("Ort;Wert\nA;1,250\nB;0,375\n", [["A", 1.25], ["B", 0.375]]),
        ("Preis\n1,50\n2,75\n", [[1.5], [2.75]]),
        ("allergy,age\nNone,NA\nnuts,4\n", [["None", None], ["nuts", 4]]),
        ("Date,2024-05-01\nname,qty,kg\napple,3,1\npear,4,2\n", [["apple", 3, 1], ["pear", 4, 2]]),
        (",,total\na,b,1\nc,d,2\n", [["a", "b", 1], ["c", "d", 2]]),
        ("a,b\nsome padded text\0,2\n", [["some padded text", 2]]),
        ("5\n7\n9\n", [[5], [7], [9]]),
        ("a,b\n1,2\n,\n3,4\n", [[1, 2], [3, 4]]),
        ('size\tqty\n"5 nail\t3\nbolt\t4\n', [['"5 nail', 3], ["bolt", 4]]),
    ],
)
def test_df_holds_what_the_file_says(text, records):
    assert f"with {len(records)} rows" in parse(Source(write("a.csv", text), Path.cwd())).kind
    agent = GaiaAgent(model=Scripted(final("df.values.tolist()")))
    assert agent.answer("What?", file="a.csv").raw == records


def test_a_row_of_totals_is_not_counted_twice():
    agent = GaiaAgent(model=Scripted(final("df.qty.sum()")))
    assert agent("What?", file=write("a.csv", "name,qty\napple,3\npear,4\nTotal,7\n")) == "7"
    assert "Without the Total row" in agent.model.calls[0][1]


def test_unpacked_members_can_be_kept():
    Path("a.zip").write_bytes(zipped({"what?.txt": "kept"}))
    assert "- what_.txt" in read_file("a.zip", unpack_to="out")
    assert read_file("out/what_.txt") == "kept"


@pytest.mark.parametrize("first", ["BMI", "ID3", "GIF89a", "MZ", "PK"])
def test_a_table_that_starts_like_another_type(first):
    assert f"| {first} | age |" in read("a.csv", f"{first},age\n22,41\n".encode())


def test_a_table_in_japanese():
    assert "| 東京 | 12 |" in read("a.csv", "名前,値\n東京,12\n大阪,3\n".encode("cp932"))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_is_unpacked_and_each_member_is_readable(pack):
    members = {"in/a.csv": b"n\n4\n5\n", "bad.xlsx": b"PK\x03\x04", "__MACOSX/._a": b"\0"}
    text = read("bundle", pack(members | {"more.zip": zipped({"deep.txt": "Found"})}))
    assert "- in/a.csv (6 bytes)" in text
    assert "| 4 |" in text
    assert "bad.xlsx is damaged" in text
    assert "Found" in text
    assert "MACOSX" not in text
    assert "link" not in text
    agent = GaiaAgent(
        model=Scripted(final("[df.n.sum(), open('deep.txt').read(), read_file('a.csv')[:5]]"))
    )
    assert agent.answer("What?", file="bundle").raw == [9, "Found", "| n |"]


def test_members_of_the_same_name_do_not_overwrite_each_other():
    text = read("a.zip", zipped({"n.txt": "outer", "b.zip": zipped({"n.txt": "inner"})}))
    assert "## b_zip_files/n.txt (text)\ninner" in text


def test_a_compressed_file():
    assert "| 4 |" in read("a.csv.gz", gzip.compress(b"n\n4\n"))


def png(size):
    data = io.BytesIO()
    Image.new("1", size).save(data, "PNG")
    return data.getvalue()


LOCKED_ZIP = zipped({"a": "b"}).replace(
    b"PK\x01\x02\x14\x03\x14\0\0", b"PK\x01\x02\x14\x03\x14\0\1"
)
LOCKED_ZIP = LOCKED_ZIP.replace(b"PK\x01\x02\x14\0\x14\0\0", b"PK\x01\x02\x14\0\x14\0\1")  # Windows


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7\ncut off", "damaged"),
        (zipped({"a": "b" * 999})[:60], "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (png((300, 300))[:60], "damaged"),
        (b"ID3\3\0\0\0\0\0\0" + bytes(range(256)), "damaged"),
        (b"\x7fELF" + bytes(range(256)), "cannot be read"),
        (LOCKED_ZIP, "password"),
        (zipped({"../up.txt": "x"}), "leads outside"),
        (tarred({"a/../../up.txt": b"x"}), "leads outside"),
        (png((20_000, 20_000)), "limit of 150,000,000 pixels"),
        (zipped(dict.fromkeys(map(str, range(10_001)), "")), "limit of 10,000 members"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(data, words):
    with pytest.raises(InputError, match=words):
        read("file.bin", data)


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_a_locked_workbook_is_named(extension):
    with pytest.raises(InputError, match="password"):
        read_file(Path(__file__).parents[2] / f"data/locked.{extension}")


@pytest.mark.parametrize(
    "data",
    [zipped({"a": bytes(2000)}), tarred({"a": bytes(2000)}), gzip.compress(bytes(2000))],
    ids=["zip", "tar", "gz"],
)
def test_a_bomb_is_refused(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes unpacked"):
        read("bomb", data)


def test_nesting_ends():
    data = b"bottom"
    for level in range(9):
        data = zipped({f"level{level}.zip": data})
    assert "limit of 3 archives that contain an archive" in read("deep.zip", data)


@given(st.text(), st.integers(2, 50))
def test_parts_lose_nothing(text, size):
    parts = [header + piece for header, piece in split_text(text, size)]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= size


def test_a_long_text_can_be_searched_and_read_in_parts():
    text = "".join(f"## Page {n}\n{'Calm seas. ' * 50}Log {n}.\n\n" for n in range(1, 41))
    found = LongText(text, 2000).search("log  33.")
    assert "1 matches" in found
    assert "(part 12, Page 33)" in found
    assert "Log 33." in LongText(text, 2000).part(12)
    assert len(LongText(text, 2000).search("calm")) <= 2000
    with pytest.raises(InputError, match="from 1 to 14"):
        LongText(text, 2000).part(15)
