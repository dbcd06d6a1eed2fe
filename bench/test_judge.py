"""answer_match beside anls, and the judge beside a server that only waits."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import docscore as ds
import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from judge_server import Reply, Request, Server, completion, serving

SAMPLES, LATENCY, CONCURRENCY = 800, 0.2, 32
IDEAL = SAMPLES * LATENCY / CONCURRENCY


@pytest.mark.parametrize("name", ["vqa_ja", "vqa_en"])
def test_answer_match(race, workload, name):
    predictions, references = workload(name)
    race(
        f"`{name}`, `answer_match`",
        lambda: len(ds.answer_match(predictions, references, workers=1)),
        {"our `anls`": lambda: len(ds.anls(predictions, references, workers=1))},
        must=1 / 5 if name == "vqa_ja" else None,
    )


@pytest.fixture
def slow_server(monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    def reply(request: Request) -> Reply:
        time.sleep(LATENCY)
        return completion("[[1]] They agree.")

    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving(reply) as server:
        yield server


def test_judge(slow_server, note, tmp_path):
    predictions, references = [f"answer {n}" for n in range(SAMPLES)], ["truth"] * SAMPLES
    rows = [{"prediction": text, "references": ["truth"]} for text in predictions]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    settings = {"model": "m", "base_url": slow_server.url, "concurrency": CONCURRENCY}

    def call(cache: Path) -> int:
        return len(ds.judge(predictions, references, cache=cache, **settings).score)

    def command(cache: Path) -> int:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        arguments = ["judge", tmp_path / "rows.json", "--json", "--cache", cache, *flags]
        output = subprocess.check_output([sys.executable, "-m", "docscore", *arguments])
        return json.loads(output)["scores"]["judge"]["n"]

    def over_ideal(run: Callable[[Path], int], attempt: int) -> float:
        start = time.perf_counter()
        assert run(tmp_path / f"{run.__name__}-{attempt}.sqlite") == SAMPLES
        return (time.perf_counter() - start) / IDEAL

    of_call, of_command = (min(over_ideal(run, n) for n in range(2)) for run in (call, command))
    assert len(slow_server.requests) == 4 * SAMPLES
    note(
        f"Judging {SAMPLES} samples at {LATENCY * 1e3:.0f} ms and concurrency {CONCURRENCY} takes "
        f"{of_call:.2f}× the ideal {IDEAL:g} s (must: 1.3×){' SHORT' if of_call > 1.3 else ''}; "
        f"the whole command, with the import of `openai`, takes {of_command:.2f}×"
    )
