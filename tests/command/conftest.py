import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from docscore._cli import commands


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file in a new working folder: bytes or text as they are, anything else as JSON."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        if name.endswith(".jsonl") and isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        elif not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


class Command:
    """Runs docscore in this process."""

    def __call__(self, *arguments, status=0, input=None):
        arguments = list(map(str, arguments))
        result = CliRunner().invoke(commands, arguments, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, input=None):
        return json.loads(self(*arguments, "--json", input=input).stdout)

    def score(self, *arguments, input=None):
        """The one entry that `docscore score` prints."""
        [entry] = self.json("score", *arguments, input=input)["scores"].values()
        return entry

    def refusal(self, *arguments):
        result = self(*arguments, status=2)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def run():
    return Command()
