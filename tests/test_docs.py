"""The manual's examples run, and what is generated is current."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from examples import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [page for page in PAGES if re.search("```(console|python)", page.read_text())]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_examples(page, cli):
    """`console` and `python` blocks are run in order, and a block after "this in/to `FILE`:" is added to it."""
    blocks = re.findall(r"(?:this (?:in|to) `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", page.read_text(), re.DOTALL)
    for number, (file, language, text) in enumerate(blocks):
        if file:
            with Path(file).open("a") as target:
                target.write(text)
        elif language == "python":
            Path(script := f"example_{number}.py").write_text(text)
            runpy.run_path(script)
        for command in re.findall(r"^\$ workbench (.*)", text, re.MULTILINE):
            done = cli(*shlex.split(command, comments=True))
            assert done.returncode == 0, (command, done.stderr)
            assert done.stdout or done.stderr


def test_generated_files_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "update.py")["generated"]():
        assert path.read_text() == text, "run python docs/update.py"


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)[^)]*\)(?!`)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
