"""answer_match beside anls, and the judge beside a server that only waits."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Iterator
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
    """The server runs in this process, and the judge in its own."""
    rows = [{"prediction": f"answer {n}", "references": ["truth"]} for n in range(SAMPLES)]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    command = [sys.executable, "-m", "docscore", "judge", "rows.json", "--json", "--model", "m"]
    command += ["--base-url", slow_server.url, "--concurrency", str(CONCURRENCY)]

    def whole_command(attempt: int) -> float:
        start = time.perf_counter()
        cache = ["--cache", f"{attempt}.sqlite"]
        output = subprocess.run([*command, *cache], cwd=tmp_path, check=True, capture_output=True)
        assert json.loads(output.stdout)["scores"]["judge"]["n"] == SAMPLES
        return time.perf_counter() - start

    seconds = min(map(whole_command, range(3)))
    assert len(slow_server.requests) == 3 * SAMPLES
    note(
        f"`docscore judge`, {SAMPLES} samples at {LATENCY * 1e3:.0f} ms and concurrency "
        f"{CONCURRENCY}, start-up included: {seconds:.2f} s, {seconds / IDEAL:.2f}× the ideal "
        f"{IDEAL:g} s (must: 1.3×){' SHORT' if seconds > 1.3 * IDEAL else ''}"
    )
