"""fsspec URLs, and Azure Blob against Azurite, Microsoft's emulator."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import openpyxl
import psutil
import pytest

from tests.helpers import cli, skip_outside_ci
from tests.tools.finance.reports import QUARTERLY, TANSHIN, TANSHIN_RECORD, pdf
from tools import extract_financials
from tools.base.errors import InputError
from tools.finance.storage import AZURE_SECRET, ConflictError, file_at
from tools.finance.workbook import Workbook, save_workbook

KEY = base64.b64encode(b"only for the emulator").decode()


@pytest.fixture(scope="module")
def azurite():
    if not (program := shutil.which("azurite-blob")):
        skip_outside_ci("Azurite is not installed: npm install -g azurite@3.35.0")
    flags = "--inMemoryPersistence --disableTelemetry --skipApiVersionCheck --silent"
    with psutil.Popen(
        [program, *flags.split(), "--blobHost", "127.0.0.1", "--blobPort", "0"],
        env=os.environ | {"AZURITE_ACCOUNTS": f"tests:{KEY}"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            url = next(said[0] for line in server.stdout if (said := re.search(r"http\S+", line)))
            account = f"AccountName=tests;AccountKey={KEY}"
            yield f"DefaultEndpointsProtocol=http;{account};BlobEndpoint={url}/tests;"
        finally:
            for process in [*server.children(recursive=True), server]:
                process.kill()


@pytest.fixture
def container(azurite, monkeypatch):
    from azure.storage.blob import BlobServiceClient

    monkeypatch.setenv(AZURE_SECRET, azurite)
    with BlobServiceClient.from_connection_string(azurite) as service:
        yield service.create_container(uuid.uuid4().hex)


@pytest.fixture(params=["memory", "az"])
def folder(request):
    if request.param == "memory":
        return f"memory://{uuid.uuid4().hex}"
    return f"az://{request.getfixturevalue('container').container_name}"


def test_a_remote_workbook_is_updated_with_a_backup(folder):
    url = f"{folder}/book.xlsx"
    save_workbook(url, [extract_financials(pdf(*TANSHIN))])
    before = file_at(url).read()
    saved = save_workbook(url, [extract_financials(pdf(*QUARTERLY))])
    assert (saved.address, file_at(saved.backup).read()) == (url, before)
    assert len(openpyxl.load_workbook(io.BytesIO(file_at(url).read())).sheetnames) == 8


@pytest.mark.parametrize("existed", [False, True])
def test_a_remote_workbook_changed_meanwhile_is_not_overwritten(folder, existed):
    url = f"{folder}/book.xlsx"
    if existed:
        save_workbook(url, [extract_financials(pdf(*TANSHIN[:-1]))])
    opened = Workbook(url)
    save_workbook(url, [extract_financials(pdf(*QUARTERLY))])
    theirs = file_at(url).read()
    with pytest.raises(ConflictError):
        opened.save([extract_financials(pdf(*TANSHIN))])
    assert file_at(url).read() == theirs


@pytest.mark.slow
def test_the_commands_read_and_write_blobs(container):
    url = f"az://{container.container_name}"
    container.upload_blob("in/2026/短信 3Q.pdf", pdf(*TANSHIN).read_bytes())
    container.upload_blob("in/notes.txt", b"Not a report.")
    result = cli("extract", f"{url}/in", "--json", "--xlsx", f"{url}/book.xlsx")
    assert json.loads(result.stdout)["record"] == TANSHIN_RECORD, result.stderr
    assert f"Workbook: {url}/book.xlsx" in result.stderr
    book = openpyxl.load_workbook(io.BytesIO(container.download_blob("book.xlsx").readall()))
    assert book.sheetnames[:5] == [
        "Summary",
        "Lines",
        "Statements",
        "By year",
        TANSHIN_RECORD["会社名"],
    ]

    row = {"file_name": "2026/短信 3Q.pdf", "ground_truth": TANSHIN_RECORD}
    Path("truth.jsonl").write_text(json.dumps(row), encoding="utf-8")
    result = cli("eval-extraction", "truth.jsonl", "--pdfs", f"{url}/in", "--json")
    assert json.loads(result.stdout)["correct_values_percentage"] == 100


def test_a_missing_blob_is_named(container):
    with pytest.raises(InputError, match=r"There is no file az://\w+/absent\.pdf"):
        file_at(f"az://{container.container_name}/absent.pdf").fetch(Path())


def test_azure_needs_its_connection_string(monkeypatch):
    monkeypatch.delenv(AZURE_SECRET, raising=False)
    with pytest.raises(InputError, match=f"Set {AZURE_SECRET}"):
        file_at("az://reports/a.pdf").read()


def test_an_unknown_scheme_is_refused_without_showing_its_secrets():
    with pytest.raises(InputError, match=r"Cannot read nowhere://host/a\.pdf\. ") as caught:
        file_at("nowhere://me:secret@host/a.pdf?sig=secret").read()
    assert "secret" not in str(caught.value)


def test_a_file_url_is_a_local_file():
    assert file_at(pdf(*TANSHIN).absolute().as_uri()).fetch(Path()).samefile("report.pdf")
