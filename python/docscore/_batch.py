"""Checks that every batch call makes on its arguments."""

import operator
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np


def column(batch: Any, name: str) -> list[Any]:
    """One side of a batch as a list. What would iterate as something else is refused."""
    if type(batch) is list:
        return batch
    if isinstance(batch, np.ndarray):
        batch = batch.tolist()
    if isinstance(batch, str):
        raise TypeError(
            f"{name} must hold one item per sample, not be a bare str; "
            "put a single sample in a list, or use metric(...).one"
        )
    misleads = isinstance(batch, bytes | bytearray | Mapping | Set) or hasattr(batch, "columns")
    if misleads or not (isinstance(batch, Iterable) or hasattr(batch, "__getitem__")):
        kind = type(batch).__name__
        raise TypeError(f"{name} must hold one item per sample, in order; {kind} does not")
    return list(batch)


def columns(predictions: Any, references: Any) -> tuple[list[Any], list[Any]]:
    """Both sides of a batch, with as many samples each, and at least one."""
    left, right = column(predictions, "predictions"), column(references, "references")
    if len(left) != len(right):
        raise ValueError(
            f"sample {min(len(left), len(right))}: "
            f"the batch has {len(left)} predictions but {len(right)} references"
        )
    if len(left) == 0:
        raise ValueError("the batch is empty: there is no sample 0 to score")
    return left, right


def thread_limit(workers: int | None) -> int | None:
    if workers is None:
        return None
    if isinstance(workers, bool) or not hasattr(workers, "__index__"):
        raise TypeError(f"workers must be an integer or None, not {workers!r}")
    if workers < 1:
        raise ValueError(f"workers must be at least 1, or None for all cores, not {workers}")
    return min(operator.index(workers), 1024)
