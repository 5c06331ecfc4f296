"""The examples of the README and the reference work as they are shown."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from streamnem.core.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readmes_commands_print_what_it_shows(clone):
    sessions = "".join(blocks("README.md", "console"))
    steps = re.findall(r"^\$ streamnem (.*)\n((?:[^$].*\n)*)", sessions, re.MULTILINE)
    assert len(steps) >= 4
    for command, shown in steps:
        arguments = [sys.executable, "-m", "streamnem", *shlex.split(command)]
        printed = subprocess.run(arguments, cwd=clone, capture_output=True, text=True, check=True).stdout
        assert all(piece in printed for piece in shown.split("...\n")), printed
    assert "La La Land" in (clone / "films.csv").read_text("utf-8")


def test_the_python_example_runs(clone):
    (code,) = blocks("docs/reference.md", "python")
    printed = subprocess.run(
        [sys.executable, "-c", code], cwd=clone, capture_output=True, text=True, check=True
    )
    assert "film Inception 1.0" in printed.stdout
    assert "arthouse-nights.example" in printed.stdout


def test_the_reference_explains_every_setting():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in Settings.__struct_fields__ if f"| `{name}` |" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
