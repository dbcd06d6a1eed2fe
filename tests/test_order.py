import docscore as ds
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import assert_equals_twin, batches, lists, steps, thresholds

MATCHES = ["position", "lcs", "pairs"]
ids = st.lists(st.integers(-2, 5) | st.sampled_from([-(2**63), 2**16, 2**63 - 1]), max_size=80)


@pytest.mark.parametrize("match", MATCHES)
@given(batches(lists(most=12), most=3), st.just(1.0) | thresholds, st.none() | steps)
def test_lines_equal_the_twin(match, batch, threshold, steps):
    assert_equals_twin("sequence_f1", *batch, match=match, threshold=threshold, normalize=steps)


@pytest.mark.parametrize("match", MATCHES)
@given(batches(st.tuples(ids, ids)), thresholds, st.sampled_from(["pooled", "mean"]))
def test_ids_equal_the_twin(match, batch, threshold, average):
    options = {"threshold": threshold, "average": average, "normalize": ["nospace"]}
    assert_equals_twin("sequence_f1", *batch, match=match, **options)


@pytest.mark.parametrize(("match", "expected"), [("position", 0), ("lcs", 0.75), ("pairs", 2 / 3)])
def test_one_moved_line(match, expected):
    assert ds.sequence_f1(
        [[4, 1, 2, 3]], np.array([[1, 2, 3, 4]]), match=match
    ).value == pytest.approx(expected)


def test_two_empty_sequences_score_zero():
    assert ds.sequence_f1([[]], [[]]).value == 0


def test_details_have_precision_and_recall():
    assert ds.sequence_f1([["a", "b"]], [["a", "c", "d", "e"]]).details == {
        "n": 1,
        "true_positives": 1,
        "predicted": 2,
        "true": 4,
        "precision": 0.5,
        "recall": 0.25,
    }
