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


@pytest.mark.parametrize("repeated", [False, True])
def test_many_lines_that_differ_only_in_the_middle(repeated):
    lines = [f"| item | amount | {number:03} | approved | paid |" for number in range(300)]
    wanted = lines + lines[:20] if repeated else lines
    for match in ("lcs", "pairs"):
        assert_equals_twin(
            "sequence_f1", [lines[200:] + lines[:150:2] + ["new"]], [wanted], match=match
        )


@given(st.permutations(range(40)), st.lists(st.integers(0, 50), max_size=20))
def test_a_reference_without_repeats(shuffled, extra):
    found = [*shuffled[:25], *range(10, 30), *extra]
    assert_equals_twin("sequence_f1", [found], [list(range(40))], match="lcs")
