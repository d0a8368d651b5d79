"""The page with a Space's variables. In CI it runs in an environment built as a Space's is."""

import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import requests
import yaml
from playwright.sync_api import expect

from agent.models.remote.server import HOSTED_DEFAULT
from eval.course.instructor.gradebook import Gradebook
from tests.browser import chromium
from tests.eval.course.hosting import hosted
from tests.helpers import ROOT, eventually, final, skip_outside_ci
from tests.ui.pages import Held, alert, ask, press, serving, upload_run, visiting
from tests.ui.sign_in import signing_in
from tools.sandbox.confine import sandbox_level

# On a Space, Gradio draws a badge with the Space's name. The test's browser refuses these too.
SPACE_BADGE = ("https://huggingface.co/api/", "https://fonts.googleapis.com/")


def front_matter():
    return yaml.safe_load((ROOT / "README.md").read_text(encoding="utf-8").split("---\n")[1])


@pytest.fixture
def python(tmp_path):
    """Outside CI, this environment stands in, to spare a download of over a gigabyte."""
    if not os.environ.get("CI"):
        return sys.executable
    uv, folder = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "fresh"
    added_by_the_builder = f"gradio[oauth,mcp]=={front_matter()['sdk_version']}"
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    install = ["pip", "install", "--python", folder, "-r", ROOT / "requirements.txt"]
    subprocess.run([*uv, *install, added_by_the_builder], check=True)
    return folder / "bin" / "python"


@pytest.mark.slow
def test_the_front_matter_and_the_requirements_are_what_the_builder_takes():
    space = front_matter()
    assert (space["sdk"], space["app_file"], space["hf_oauth"]) == ("gradio", "app.py", True)
    assert space["sdk_version"].split(".")[0] == version("gradio").split(".")[0]
    assert isinstance(space["python_version"], str)
    assert {"inference-api", "gated-repos"} <= set(space["hf_oauth_scopes"])
    assert len(space["short_description"]) <= 60
    # It is installed before the repository is copied, so it cannot name another file.
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert not [line for line in lines if line.startswith(("-", "."))]
    packages = (ROOT / "packages.txt").read_text(encoding="utf-8").split()
    assert {"libgomp1", "libseccomp2", "fonts-ipafont-gothic"} <= set(packages)


@pytest.mark.slow
def test_two_visitors_are_kept_apart_and_pay_for_themselves(python, provider, tmp_path):
    if sandbox_level() != "full":
        skip_outside_ci("Visitors need the full sandbox.")
    Path("jars.csv").write_text("jars\n17\n26\n", encoding="utf-8")
    Path("tasks.csv").write_text("id,question,answer,file\nt1,Jars?,43,jars.csv", encoding="utf-8")
    adas = Held(final("df.jars.sum()"))
    provider.script(adas, final("df.jars.max()"), final("3 * 37"))

    with chromium() as browser, hosted("tasks.csv") as service, signing_in() as sign_in:
        variables = {
            "SYSTEM": "spaces",
            "SPACE_ID": "olga/agent",
            "OAUTH_CLIENT_ID": "client",
            "OAUTH_CLIENT_SECRET": "secret",
            "OAUTH_SCOPES": "openid profile inference-api gated-repos",
            "OPENID_PROVIDER_URL": sign_in.url,
            "HF_TOKEN": "hf_owners_secret",
            "GAIA_AGENT_COURSE_URL": service,
            "GAIA_AGENT_MODEL": HOSTED_DEFAULT,
            "GAIA_AGENT_ANSWER_CHECKS": "false",
            "GAIA_AGENT_FORMAT_PASS": "never",
        }
        with (
            serving(tmp_path, provider, variables=variables, python=python) as url,
            visiting(browser, url, excused=SPACE_BADGE) as ada,
            visiting(browser, url, excused=SPACE_BADGE) as bo,
        ):
            expect(bo.locator("#tasks")).to_contain_text("Sign in to begin")
            press(bo, "Run")
            expect(alert(bo)).to_contain_text("Sign in")

            sign_in.enter(ada, "ada")
            press(ada, "Run")
            expect(ada.locator("#tasks")).to_contain_text("working")
            eventually(lambda: provider.requests)
            sign_in.enter(bo, "bo")
            expect(bo.locator("#tasks")).to_contain_text("No run yet")
            press(bo, "Run")
            expect(bo.locator("#tasks .answer")).to_have_text("26")
            adas.release.set()
            expect(ada.locator("#tasks .answer")).to_have_text("43")

            press(ada, "Review")
            press(ada, "Submit")
            expect(ada.locator("#score")).to_contain_text("100%")
            bo.reload()
            expect(bo.locator("#tasks .answer")).to_have_text("26")
            expect(bo.locator("#score")).to_be_hidden()
            results = next(tmp_path.glob("runs/visitors/*/course/results.jsonl"))
            assert bo.request.get(f"{url}/gradio_api/file={results}").status == 403
            assert "hf_owners_secret" not in bo.request.get(f"{url}/config").text()

            big = {"files": ("a.csv", bytes(27_000_000))}
            refused = requests.post(f"{url}/gradio_api/upload", files=big, timeout=60)
            assert refused.status_code == 413

            expect(bo.get_by_label("Provider")).to_have_count(0)
            press(bo, "Start over")
            expect(bo.locator("#tasks")).to_contain_text("No run yet")
            press(bo, "Run")
            expect(bo.locator("#tasks .answer")).to_have_text("111")
            expect(bo.get_by_role("button", name="Review")).to_be_enabled()
            press(bo, "Start over")
            expect(bo.locator("#run-zip a[download]")).to_have_count(2)
            with bo.expect_download() as first:
                bo.locator("#run-zip a[download]").last.click()
            first.value.save_as("first.zip")
            upload_run(bo, "first.zip")
            expect(bo.locator("#tasks .answer")).to_have_text("26")

            with visiting(browser, url, excused=SPACE_BADGE) as owner:
                sign_in.enter(owner, "olga")
                ask(owner, "What is 3 times 37?")
                expect(owner.locator("#answer")).to_have_text("111")

    paid_by = [headers["Authorization"].split()[1] for headers in provider.headers]
    assert paid_by == ["hf_oauth_ada", "hf_oauth_bo", "hf_oauth_bo", "hf_owners_secret"]
    (grade,) = Gradebook(Path("submissions.sqlite")).grades()
    assert grade.username == "ada"
    assert grade.agent_code == "https://huggingface.co/spaces/olga/agent/tree/main"
    stored = [path.read_bytes() for path in tmp_path.glob("runs/**/*.json*")]
    assert not re.search(b"hf_oauth|hf_owners", b"".join(stored))
