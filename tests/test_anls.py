import random

import docscore as ds
import numpy as np
import pytest
from docscore import reference
from docscore._metrics.table import METRICS
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from strategies import answers, assert_equals_twin, batches, lists, misread, steps, thresholds

options = st.fixed_dictionaries(
    {},
    optional={
        "threshold": thresholds,
        "denominator": st.sampled_from(["longer", "reference"]),
        "normalize": steps,
    },
)


@given(batches(answers(256), most=2), options)
def test_anls_equals_its_twin(batch, options):
    assert_equals_twin("anls", *batch, **options)


@given(batches(answers(32), most=24))
def test_anls_equals_its_twin_when_pairs_share_vectors(batch):
    assert_equals_twin("anls", *batch)


@pytest.mark.parametrize("convention", METRICS["anls"].conventions)
@given(batches(answers(16)), thresholds)
def test_each_convention_equals_its_twin(convention, batch, threshold):
    threshold = 0.5 if convention == "anls_star" else threshold
    assert_equals_twin("anls", *batch, convention=convention, threshold=threshold)


@given(batches(lists()), options, st.sampled_from(["optimal", "position"]))
def test_anlsl_equals_its_twin(batch, options, match):
    assert_equals_twin("anlsl", *batch, match=match, **options)


@given(batches(lists(longest=128, most=3), most=2), st.sampled_from(["standard", "dude"]))
def test_anlsl_conventions_equal_their_twins(batch, convention):
    if convention == "dude" and ([], []) in zip(*batch, strict=True):
        with pytest.raises(ValueError, match=r"sample \d: both lists are empty"):
            ds.anlsl(*batch, convention=convention)
    else:
        assert_equals_twin("anlsl", *batch, convention=convention)


@given(lists(most=12), st.randoms())
def test_anlsl_is_unchanged_by_shuffling_and_by_swapping_sides(sample, rng):
    one = ds.metric("anlsl").one
    found, wanted = (rng.sample(items, len(items)) for items in sample)
    assert 0 <= one(*sample) == one(found, wanted) == one(wanted, found) <= 1


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize("seed", range(40))
def test_the_matching_equals_scipy(seed, module):
    rng = random.Random(seed)
    found, wanted = (
        [misread(rng, "abcabcabcabc", "abc", rng.random()) for _ in range(rng.randint(1, 60))]
        for _ in range(2)
    )
    threshold = rng.choice([0, 0.5, 0.8])
    weights = np.array([[ds.similarity(a, b) for b in wanted] for a in found])
    weights[weights < threshold] = 0
    best = weights[linear_sum_assignment(weights, maximize=True)].sum() / max(weights.shape)
    score = module.anlsl([found], [wanted], threshold=threshold)
    assert score.value == pytest.approx(best, abs=1e-12)


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    ("prediction", "references", "options", "expected"),
    [
        ("invoice", ["invoices", "bill"], {}, 0.875),
        ("wxyd", "abcd", {}, 0),
        ("はい。", "いいえ。", {}, 0.5),
        ("はい。", "いいえ。", {"convention": "anls"}, 0),
        ("cab" + " " * 27, "dog", {}, 0),
        ("cab" + " " * 27, "dog", {"convention": "rrc"}, 0.9),
        ("ab", "abc", {}, 2 / 3),
        ("", "cat", {}, 0),
        ("", "", {}, 1),
        ("ß", "x", {"convention": "rrc"}, 0.5),
        ("Cafe\u0301 ", "café", {}, 1),
        ("abcde", "abcd", {"denominator": "reference"}, 0.75),
        ("abcdefgh", "ab", {"denominator": "reference", "threshold": 0}, 0),
        ("a", "", {"denominator": "reference", "threshold": 0}, 0),
    ],
)
def test_anls_examples(module, prediction, references, options, expected):
    assert module.anls([prediction], [references], **options).value == pytest.approx(expected)


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    ("found", "wanted", "options", "expected"),
    [
        (["b", "a"], ["a", "b"], {}, 1),
        (["b", "a"], ["a", "b"], {"match": "position"}, 0),
        (["a"], ["a", "b"], {}, 0.5),
        (["a"], ["a", "b"], {"match": "position"}, 1),
        ([], [], {}, 1),
        ([], [], {"match": "position"}, 0),
        ([], ["a"], {}, 0),
        (["a"], ["a", "a"], {"convention": "dude"}, 1),
        (["a", "a"], ["a"], {"convention": "dude"}, 0.5),
        # Matching the two equal items would give only 0.5.
        (["abcde", "xxcde"], ["abcde", "abcyy"], {}, 0.6),
    ],
)
def test_anlsl_examples(module, found, wanted, options, expected):
    assert module.anlsl([found], [wanted], **options).value == pytest.approx(expected)


def test_real_docvqa_answers_get_their_recorded_scores(real):
    rows = real("lmms_docvqa_llama32")
    predictions, references = (
        [row[key] for row in rows] for key in ("scored_prediction", "references")
    )
    score = ds.anls(predictions, references, convention="rrc")
    assert score.samples.tolist() == [row["recorded_score"] for row in rows]
    assert score.value == pytest.approx(0.8959118452204518, abs=1e-12)


def test_mp_docvqa_gives_a_blank_prediction_0_before_it_needs_references():
    assert ds.anls(["", "None"], [[], []], convention="mp-docvqa").value == 0
    with pytest.raises(ValueError, match="sample 0"):
        ds.anls(["a"], [[]], convention="mp-docvqa")


@pytest.mark.parametrize("normalize", [("nfc", "lower", "collapse"), ("nfkc", "casefold", "strip")])
def test_a_short_wide_answer_is_normalised_whatever_character_it_holds(normalize):
    codes = [*range(0x100), *range(0x2FF0, 0x3110), *range(0xA630, 0xA650), *range(0xFEF0, 0xFF70)]
    predictions = [f"{chr(code)}か{'京' * (code % 29)}{chr(code)}" for code in codes]
    references = [[f"{text[:2].upper()} 東{text[2:]}", text.lower()[1:]] for text in predictions]
    assert_equals_twin("anls", predictions, references, normalize=normalize)
