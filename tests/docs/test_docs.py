"""The examples in the README and the docs run, and print what they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from octave_compat.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:>.*\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples(page, tmp_path):
    for folder in ("data", "reference_m", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    blocks = BLOCK.findall(page.read_text())
    for command, shown in COMMAND.findall("".join(text for kind, text in blocks if kind == "console")):
        done = run(["bash", "-c", re.sub(r"(?m)^> ?", "", command)], tmp_path)
        status = re.search(r"# exit (\d)$", command)
        assert done.returncode == (int(status[1]) if status else 0), done.stdout
        for line in shown.splitlines():
            assert line.strip().removesuffix("...") in done.stdout
    if program := "\n".join(text for kind, text in blocks if kind == "python"):
        (tmp_path / "page.py").write_text(program)
        done = run([sys.executable, "page.py"], tmp_path)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_an_example(name):
    assert re.search(rf"(?m)^\s+octave-compat {name}\b", CliRunner().invoke(main, [name, "--help"]).output)


def test_shell_completion_offers_commands_and_options():
    def complete(words):
        variables = {
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
            "_OCTAVE_COMPAT_COMPLETE": "bash_complete",
        }
        return CliRunner().invoke(main, prog_name="octave-compat", env=variables).output.split()

    assert complete("octave-compat gr") == ["plain,grade", "plain,gradescope"]
    assert complete("octave-compat verify --se") == ["plain,--seed"]


def test_importing_and_help_load_nothing_heavy():
    code = """
import sys, octave_compat.cli
octave_compat.cli.main(["--help"], standalone_mode=False)
sys.exit(" ".join({"numpy", "scipy", "oct2py", "hypothesis", "matplotlib"} & set(sys.modules)) or 0)
"""
    done = run([sys.executable, "-c", code], ROOT)
    assert done.returncode == 0, done.stdout
