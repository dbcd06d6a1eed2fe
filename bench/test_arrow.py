"""Arrow columns beside docscore's own time on lists: a ratio of 1 or more is no slower."""

import json

import docscore as ds
import polars as pl
import pyarrow as pa
import pytest


@pytest.mark.parametrize(("library", "column"), [("pyarrow", pa.array), ("Polars", pl.Series)])
@pytest.mark.parametrize("name", ["vqa_en", "vqa_ja"])
def test_anls_on_arrow(race, workload, name, library, column):
    lists = workload(name)
    # Converting a string leaves a UTF-8 copy in it, so the workload's own are left alone.
    columns = [column(side) for side in json.loads(json.dumps(lists))]
    race(
        f"`{name}`, `anls` on {library} columns",
        lambda: ds.anls(*columns, workers=1).value,
        {"docscore on lists": lambda: ds.anls(*lists, workers=1).value},
        must=1,
        rounds=15,
    )
