"""The docs' examples give what they show, and their links lead somewhere.

Examples that need a host or a server run in those tests.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest
from fences import PAGES, ROOT, fences

COMMANDS = [block.split("\n", 1) for page in PAGES for block in fences(page, "console")]


@pytest.mark.parametrize("page", [page for page in PAGES if fences(page, "pycon")])
def test_python_sessions(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    session = doctest.DocTestParser().get_doctest(
        "\n".join(fences(page, "pycon")), {}, page, page, 0
    )
    failed, attempted = doctest.DocTestRunner(verbose=False).run(session)
    assert attempted > failed == 0


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_commands(command, shown):
    arguments = [sys.executable, "-m", *shlex.split(command.removeprefix("$ "))]
    environment = os.environ | {"COLUMNS": "200", "PYTHONUTF8": "1"}
    printed = subprocess.check_output(arguments, cwd=ROOT, env=environment, encoding="utf-8")
    assert [line.rstrip() for line in printed.splitlines()] == shown.splitlines()


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    path = ROOT / page
    for file, anchor in re.findall(
        r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)", path.read_text("utf-8")
    ):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
