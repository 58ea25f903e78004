"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(kind):
    return [
        pytest.param(code, id=f"{page.stem}-{n}")
        for page in PAGES
        for n, code in enumerate(re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.S))
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run_without_ros(code, tmp_path):
    without_ros = "import sys; sys.modules['rclpy'] = None\n"
    done = subprocess.run(
        [sys.executable, "-c", without_ros + code], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("session", blocks("console"))
def test_console_examples_print_what_the_page_shows(session, tmp_path):
    shell = f'pactref() {{ "{sys.executable}" -m pactref_ros "$@"; }}\n'
    for command, shown in re.findall(r"^\$ (.*\n(?:    .*\n)*)((?:(?!\$ ).*\n)*)", session, re.M):
        done = subprocess.run(
            ["bash", "-c", shell + command], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.stdout == shown, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
