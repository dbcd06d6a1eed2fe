import random

import docscore as ds
import pytest
from docscore import reference
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq, Levenshtein
from strategies import ALPHABETS, batches, misread, on_each_level, pairs, related

units = st.sampled_from(["char", "grapheme", "word"])


@given(pairs(), units, st.none() | st.integers(0, 70))
def test_distance_equals_its_twin(pair, unit, cutoff):
    options = {"cutoff": cutoff, "unit": unit}
    assert on_each_level(lambda: ds.distance(*pair, **options)) == reference.distance(
        *pair, **options
    )


@given(pairs(64), units)
def test_similarity_equals_its_twin(pair, unit):
    assert on_each_level(lambda: ds.similarity(*pair, unit=unit)) == reference.similarity(
        *pair, unit=unit
    )


@given(batches(pairs(64), most=12), units)
def test_distances_equal_their_twin(batch, unit):
    found = on_each_level(lambda: ds.distances(*batch, unit=unit).tolist())
    assert found == reference.distances(*batch, unit=unit)


@given(pairs(), units)
def test_align_equals_its_twin(pair, unit):
    assert on_each_level(lambda: ds.align(*pair, unit=unit)) == reference.align(*pair, unit=unit)


@given(batches(pairs(), most=40))
def test_distances_equal_rapidfuzz(batch):
    assert on_each_level(lambda: ds.distances(*batch).tolist()) == list(
        map(Levenshtein.distance, *batch)
    )


@given(related(3))
def test_distance_is_a_metric_within_its_bounds(texts):
    a, b, c = texts
    distance = ds.distance(a, b)
    assert distance == ds.distance(b, a)
    assert distance <= ds.distance(a, c) + ds.distance(c, b)
    assert abs(len(a) - len(b)) <= distance <= max(len(a), len(b))
    assert (distance == 0) == (a == b)


def long_pair(seed):
    """A page with errors, and perhaps moved blocks, a loop or a gap."""
    rng = random.Random(seed)
    alphabet = rng.choice(ALPHABETS)
    page = "".join(rng.choices(alphabet, k=rng.choice([300, 700, 2000, 6000, 20_000])))
    read = misread(rng, page, alphabet, rng.choice([0, 0.001, 0.01, 0.05, 0.3, 1]))
    start, end = sorted(rng.choices(range(len(read)), k=2))
    read = rng.choice(
        [
            read,
            read[start:] + read[:start],
            read[:start] + read[end:],
            read[:end] + read[max(end - 30, 0) : end] * 200,
            read[:start] + read[start:end][::-1] + read[end:],
        ]
    )
    return rng.sample([read, page], 2)


@pytest.mark.parametrize("seed", range(60))
def test_long_pairs_equal_rapidfuzz(seed):
    a, b = long_pair(seed)
    distance = Levenshtein.distance(a, b)
    for cutoff in (None, distance, max(distance - 1, 0), distance // 3):
        found = on_each_level(lambda cutoff=cutoff: ds.distance(a, b, cutoff=cutoff))
        assert found == Levenshtein.distance(a, b, score_cutoff=cutoff)
    common = on_each_level(lambda: ds.crr([a], [b], count="lcs", normalize=[]).details["hits"])
    assert common == LCSseq.similarity(a, b)

    aligned = on_each_level(lambda: ds.align(a, b))
    assert aligned.substitutions + aligned.deletions + aligned.insertions == distance
    assert (aligned.ops[-1].prediction_end, aligned.ops[-1].reference_end) == (len(a), len(b))
    assert all(a[i:j] == b[k:m] for kind, i, j, k, m in aligned.ops if kind == "hit")


def test_a_swap_is_a_deletion_and_an_insertion_around_a_hit():
    assert ds.align("ba", "ab").ops == (
        ("insertion", 0, 1, 0, 0),
        ("hit", 1, 2, 0, 1),
        ("deletion", 2, 2, 1, 2),
    )


@pytest.mark.parametrize(
    ("a", "b", "unit", "distance"),
    [
        ("👩\u200d💻!", "!", "char", 3),
        ("👩\u200d💻!", "!", "grapheme", 1),
        ("a\r\nb", "ab", "grapheme", 1),
        ("the red\tfox", "the  fox", "word", 1),
        ("東京都 tower", "東京tower", "word", 1),
        ("\ud800x", "\ud801x", "grapheme", 1),
    ],
)
def test_units(a, b, unit, distance):
    assert ds.distance(a, b, unit=unit) == distance


@pytest.mark.usefixtures("cpu_level")
def test_empty_text_has_no_similarity_on_any_path():
    assert ds.similarity("", "cat") == ds.similarity("cat", "") == 0
    assert ds.anls([""], ["cat"], threshold=0).value == ds.metric("anls").one("", "cat") == 0
    assert ds.similarity("", "") == 1
