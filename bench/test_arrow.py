"""Arrow columns beside docscore's own time on lists: a ratio of 1 or more is no slower."""

import json

import docscore as ds
import polars as pl
import pyarrow as pa
import pytest

CALLS = {
    "vqa_en": "anls",
    "vqa_ja": "anls",
    "lists": "anlsl",
    "pages_zh": "cer",
    "order": "sequence_f1|match:lcs",
}


@pytest.mark.parametrize(("library", "column"), [("pyarrow", pa.array), ("Polars", pl.Series)])
@pytest.mark.parametrize("name", CALLS)
def test_arrow_against_lists(race, workload, name, library, column):
    lists, metric = workload(name), ds.metric(CALLS[name])
    # Converting a string leaves a UTF-8 copy in it, so the workload's own are left alone.
    columns = [column(side) for side in json.loads(json.dumps(lists))]
    race(
        f"`{name}`, `{metric.name}` on {library} columns",
        lambda: metric(*columns, workers=1).value,
        {"docscore on lists": lambda: metric(*lists, workers=1).value},
        must=1 if metric.name == "anls" else None,
        # The two are close, so each needs more chances of a quiet moment.
        rounds=100,
    )
