"""In place of `anls` in `lmms_eval.api.metrics`."""

from collections.abc import Iterable, Sequence

from .. import metric

__all__ = ["anls"]

_similarity = metric("anls", convention="lmms-eval", threshold=0).one


def anls(
    references: Iterable[str], predictions: Sequence[str | Sequence[str]], thresh_hold: float = 0.5
) -> dict[str, float]:
    """The first prediction's best similarity to a reference, or the integer 0 below `thresh_hold`.

    As in the original, a bare string in place of either list is a list of its characters.
    """
    prediction = predictions[0] if isinstance(predictions[0], str) else predictions[0][0]
    score = _similarity(prediction, list(references) if isinstance(references, str) else references)
    return {"anls": 0 if score < thresh_hold else score}
