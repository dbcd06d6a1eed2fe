"""In place of the `anls` package. `python -m docscore.compat.anls` is its `calculate-anls`."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ... import metric

__all__ = ["anls_score"]


@lru_cache(maxsize=16)
def _scorer(threshold: float) -> Callable[[Any, Any], float]:
    # No distance is above 1 or below 0, so thresholds beyond these act as they do.
    return metric("anls", convention="anls", threshold=min(max(0, threshold), 1)).one


def anls_score(prediction: str, gold_labels: Iterable[str], threshold: float = 0.5) -> float:
    """The best similarity to a label, or 0 unless its normalised distance is below `threshold`.

    As in the original, a bare string as `gold_labels` is a label per character.
    """
    labels = list(gold_labels) if isinstance(gold_labels, str) else gold_labels
    return _scorer(threshold)(prediction, labels)
