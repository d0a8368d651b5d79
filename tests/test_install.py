"""The product as a user installs it: in a clean environment, away from the checkout."""

import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from eval import load_tasks
from tests.browser import chromium
from tests.helpers import ROOT, eventually
from tests.ui.pages import ask, visiting

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("CI"), reason="It installs 1 GB. Set CI=1."),
]

PACKAGES = ("agent", "cli", "eval", "tools", "ui")
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of its own, so that uncommitted work is tested and no build is left behind."""
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for action in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *action)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", source, "--out-dir", folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def command(request, source, wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    run(*UV, "venv", "--python", sys.executable, folder)
    what = wheel if request.param == "wheel" else f"git+{source.as_uri()}"
    run(*UV, "pip", "install", "--python", folder, what)
    return folder / "bin" / "gaia-agent"


def test_the_wheel_holds_every_file_of_the_packages(source, wheel):
    tracked = run("git", "-C", source, "ls-files", *PACKAGES).stdout.splitlines()
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == set(tracked)


def test_a_plain_install_has_no_pytorch_and_names_a_missing_extra(command, provider):
    listed = json.loads(run(*UV, "pip", "list", "-p", command.parents[1], "--format=json").stdout)
    assert not {"torch", "distributed", "adlfs"} & {package["name"] for package in listed}
    cluster = run(command, "eval", "--scheduler", "127.0.0.1:1", *provider.flags, status=2)
    assert '".[dask]"' in cluster.stderr
    assert "`pip install distributed`" in cluster.stderr  # There is no clone here.


def test_the_sample_its_report_and_extract(command, provider):
    done = run(command, "eval", "--out", "run", "--workers", "2", "--json", *provider.flags)
    totals = json.loads(done.stdout)
    assert (totals["total"], totals["errors"]) == (len(load_tasks("sample")), 0)
    run(command, "report", "run", "--html", "report.html")
    assert "ferry-total" in Path("report.html").read_text(encoding="utf-8")

    shutil.copy(ROOT / "eval/sample/2023/validation/earnings.pdf", ".")
    extracted = run(command, "extract", "earnings.pdf", "--xlsx", "figures.xlsx", "--json")
    assert json.loads(extracted.stdout)["record"]["売上高"] == 8412930
    assert Path("figures.xlsx").exists()


def test_the_page(command, provider, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_up():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([command, "app", "--port", str(port), *provider.flags]) as server:
        try:
            eventually(is_up, 300)
            with chromium() as browser, visiting(browser, f"http://127.0.0.1:{port}") as page:
                ask(page, "What is 6 times 7?")
                expect(page.locator("#answer")).to_have_text("42")
        finally:
            server.kill()
