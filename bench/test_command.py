"""The whole command, from a new process to its table, beside the least that Python would do."""

import json
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

import docscore as ds
import pytest

PARSE = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"
# A child starts with its parent's peak, so a small process stands between it and pytest.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def saved(workload, tmp_path):
    """Saves rows of `vqa_en`. Gives their file, and a check of the printed table."""

    def save(count):
        pairs = list(islice(cycle(zip(*workload("vqa_en"), strict=True)), count))
        path = Path(tmp_path, "rows.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for at, (prediction, references) in enumerate(pairs):
                row = {"id": at, "prediction": prediction, "references": references}
                print(json.dumps(row), file=file)
        score = ds.anls(*zip(*pairs, strict=True))
        expected = "{:.4f}  {:.4f} to {:.4f}".format(score.value, *score.interval())
        return path, lambda table, _: expected in table

    return save


def test_a_validation_set(race, saved):
    path, shows_the_score = saved(5_349)
    race(
        "`docscore score`, 5,349 rows",
        lambda: python("-m", "docscore", "score", path),
        {"`import numpy`": lambda: python("-c", "import numpy")},
        must=1 / 3,
        rounds=15,
        same=shows_the_score,
    )


def test_a_million_rows(race, saved, note, pytestconfig):
    count = round(1_000_000 * pytestconfig.getoption("scale"))
    path, shows_the_score = saved(count)
    command = ("-m", "docscore", "score", path)
    race(
        f"`docscore score`, {count:,} rows",
        lambda: python(*command),
        {"`json.loads` of each line": lambda: python("-c", PARSE, path)},
        must=1 / 2,
        rounds=3,
        same=shows_the_score,
    )
    peak = int(python("-c", PEAK, sys.executable, *command))
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    note(f"`docscore score` on {count:,} rows peaks at {megabytes:,.0f} MB (must: 1,000 MB).")
