import signal
from collections import OrderedDict
from decimal import Decimal
from functools import reduce

import docscore as ds
import numpy as np
import pytest
from cases import crowded, nested, seeded
from docscore import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import assert_equals_twin, batches, lists

randoms = st.randoms(use_true_random=True)
samples = randoms.map(nested) | randoms.map(crowded)
one = ds.metric("anls_star").one


def wrapped(levels, wrap=lambda inner: [inner]):
    return reduce(lambda inner, _: wrap(inner), range(levels), "leaf")


@settings(max_examples=200)
@given(batches(samples | lists(longest=32, most=10)))
def test_anls_star_equals_its_twin(batch):
    assert_equals_twin("anls_star", *batch)


@given(lists(most=10))
def test_flat_lists_score_as_in_anlsl(sample):
    flat = ds.metric("anlsl", normalize=["lower", "collapse"]).one
    assert one(*sample) == pytest.approx(flat(*sample), abs=1e-12)


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    ("found", "truth", "expected"),
    [
        ({}, {"tax": None}, 1),
        ({"a": 1, "b": None}, {"a": 1}, 0.5),
        ("", None, 1),
        (None, "", 0),
        (1, 1.0, 0),
        (12.5, "12.5", 1),
        ("ab", "ac", 0.5),
        ("b", ("a", "b"), 1),
        ("b", ["a", "b"], 1),
        (["b"], ["a", "b"], 0.5),
        ([], [], 1),
        ({1: "x"}, {True: "x"}, 1),
        ({1: "x"}, {"1": "x"}, 0),
        # Too many pairs for the Python solver of munkres, whose tie would give 0.5.
        (
            [{}, {1: None, 2: 1, 3: "t"}, {4: "x"}, "y", {5: "z", 6: "w"}],
            [{5: "z", 6: "w"}, {4: "x"}, "y", "y"],
            4 / 7,
        ),
        (["total", "#", ["(", ")"]], ["total", "@", ["%", "&"]], 0.25),
        (["total", "#", ["(", ")"]], ["total", ["%", "&"], "@"], 0.2),
    ],
)
def test_examples(module, found, truth, expected):
    assert module.anls_star([found], [truth]).value == pytest.approx(expected)


def test_numpy_values_and_subclasses_score_as_plain_ones():
    found = OrderedDict(items=np.array(["b", "a"]), total=np.int64(7), name=np.str_("x"))
    assert one(found, {"items": ["a", "b"], "total": 7, "name": "x"}) == 1


def test_threads_and_blocks_move_no_bit():
    predictions, truths = zip(*(sample for _, sample in seeded(nested, 500)), strict=True)
    expected = list(map(one, predictions, truths)) * 40
    for workers in (1, 4):
        score = ds.anls_star(predictions * 40, truths * 40, workers=workers)
        assert score.samples.tolist() == expected


def holds_itself():
    cycle = []
    cycle.append(cycle)
    return cycle


@pytest.mark.parametrize(
    ("found", "truth", "message"),
    [
        (("a",), "a", "a prediction takes lists"),
        ("a", {"key": ()}, "empty set of alternatives"),
        ("a", [], "empty set of alternatives"),
        ({"a"}, "a", "not set"),
        ("a", [Decimal(1)], "not Decimal"),
        (["a"] * 2001, ["a"], "limit of 2,000"),
        (wrapped(101), "a", "limit of 100 levels"),
        ("a", wrapped(5000, lambda inner: {"key": inner}), "limit of 100 levels"),
        (holds_itself(), "a", "limit of 100 levels"),
        (wrapped(60, lambda inner: [inner, inner]), "a", "limit of 10,000,000 values"),
        (["a" * 10_000_001], "a", "10 million"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_scored_is_named(found, truth, message):
    with pytest.raises(ValueError, match=f"^sample 50000: .*{message}"):
        ds.anls_star(["a"] * 50_000 + [found], ["a"] * 50_000 + [truth])


def test_the_limits_themselves_are_scored():
    deep = wrapped(100, lambda inner: ["other", inner])
    assert one(deep, deep) == 1
    items = [str(number) for number in range(2000)]
    assert one(items[::-1], items) == 1


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_hours_of_matching(workers):
    found, truth = ([[letter] * 100] * 2000 for letter in "ab")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            ds.anls_star([found] * 2, [truth] * 2, workers=workers)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert one(["a"], ["a"]) == 1
