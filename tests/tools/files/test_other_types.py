"""Mail, databases, HEIC, and web exports."""

import sqlite3
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path

import pandas as pd
import pytest

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tools import InputError, read_file

FRUIT = pd.DataFrame({"Fruit": ["Pears", "Plums"], "Crates": [14, 9]})


def mail(name):
    message, forwarded = EmailMessage(), EmailMessage()
    message["From"], message["Subject"] = "Büro <office@example.org>", "Rechnung für März"
    message.set_content("See the HTML.")
    message.add_alternative("<p>Der Betrag ist 1250 €.</p>", "html", cte="base64")
    message.add_attachment(FRUIT.to_csv(index=False), "csv", filename="../crates.csv")
    forwarded["Subject"] = "Earlier"
    forwarded.set_content("Grüße", charset="latin-1")
    message.add_attachment(forwarded)
    Path(name).write_bytes(message.as_bytes())


def database(name):
    with closing(sqlite3.connect(name)) as connection:
        FRUIT.to_sql('the "crates"', connection, index=False)
        connection.executescript("CREATE TABLE empty (n); CREATE VIEW one AS SELECT 1")


def web_export(name):
    Path(name).write_text(f"<html><h1>Harvest</h1>{FRUIT.to_html(index=False)}", encoding="utf-8")


@pytest.mark.parametrize(
    ("write", "name"),
    [(mail, "a.eml"), (database, "a.db"), (FRUIT.to_parquet, "a"), (web_export, "a.xls")],
    ids=["mail", "sqlite", "parquet", "html"],
)
def test_its_table_is_shown_and_loaded(write, name):
    write(name)
    assert "| Fruit | Crates |\n|---|---|\n| Pears | 14 |" in read_file(name)
    assert [path.name for path in Path.cwd().iterdir()] == [name]
    agent = GaiaAgent(model=Scripted(final("df.Crates.sum()")))
    assert agent("How many?", file=name) == "23"


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
def test_mail_is_decoded(name):
    mail(name)
    text = read_file(name, unpack_to="out")
    assert text.startswith("From: Büro <office@example.org>\nSubject: Rechnung für März\n\nDer Bet")
    assert "Subject: Earlier\n\nGrüße" in text
    assert len(list(Path("out").glob("*_files/*crates.csv"))) == 1


@pytest.mark.slow
def test_heic():
    assert "4471" in read_file(Path(__file__).parents[2] / "data/sign.heic")


def test_a_database_whose_list_of_tables_is_damaged():
    database("a.db")
    Path("a.db").write_bytes(Path("a.db").read_bytes().replace(b"CREATE TABLE", b"CREATE \xffABLE"))
    with pytest.raises(InputError, match="is damaged"):
        read_file("a.db")
