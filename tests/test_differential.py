"""Seeded comparisons with the packages that docscore stands in for."""

import dataclasses
import inspect
import math
import sys

import anls
import anls_star
import docscore as ds
import jiwer
import pytest
import sacrebleu
from cases import COUNT, answer, crowded, nested, seeded, sentences
from docscore.compat import anls as our_anls
from docscore.compat import anls_star as our_star
from docscore.compat import jiwer as our_jiwer

JIWER = ["wer", "cer", "mer", "wil", "wip", "process_words", "process_characters"]


def test_anls():
    def case(rng):
        prediction, references = answer(rng)
        labels = references[0] if references[0] and rng.random() < 0.1 else references
        return prediction, labels, rng.choice([0.5, 0.5, 0, 0.3, 1 / 3, 0.7, 1, 1.5, -1])

    for seed, arguments in seeded(case):
        assert repr(our_anls.anls_score(*arguments)) == repr(anls.anls_score(*arguments)), seed


def flat_scores(nodes, path=()):
    scores = {}
    for key, node in nodes.items():
        scores |= {(*path, key): node.anls_score} | flat_scores(node.children, (*path, key))
    return scores


@pytest.mark.filterwarnings("ignore:Treating ground truth")
@pytest.mark.parametrize(("case", "count"), [(nested, COUNT), (crowded, COUNT // 3)])
def test_anls_star(monkeypatch, case, count):
    # The package adds with `sum`, whose rounding varies with Python's version; docscore's is exact.
    def exact_sum(numbers):
        numbers = list(numbers)
        return math.fsum(numbers) if float in map(type, numbers) else sum(numbers)

    monkeypatch.setattr(sys.modules["anls_star.anls_star"], "sum", exact_sum, raising=False)
    for seed, (found, truth) in seeded(case, count):
        score, closest, keys = anls_star.anls_score(truth, found, True, True)
        ours = our_star.anls_score(truth, found, True, True)
        assert repr(ours[:2]) == repr((score, closest)), seed
        assert list(flat_scores(ours[2]).items()) == list(flat_scores(keys).items()), seed
        assert ds.anls_star([found], [truth]).value == our_star.anls_score(truth, found) == score


def result(module, name, *arguments):
    try:
        value = getattr(module, name)(*arguments)
    except ValueError:
        return ValueError
    return repr(dataclasses.asdict(value) if dataclasses.is_dataclass(value) else value)


def test_jiwer():
    lowered = jiwer.Compose([jiwer.ToLowerCase(), jiwer.ReduceToListOfListOfWords("a")])
    transforms = [jiwer.wer_standardize, jiwer.wer_contiguous, jiwer.cer_contiguous, lowered]

    def case(rng):
        pairs = [sentences(rng, 2) for _ in range(rng.choice([0, 1, 1, 1, 3]))]
        sides = [[pair[side] for pair in pairs] for side in (0, 1)]
        sides[1] += ["stray"] * (rng.random() < 0.05)
        sides = [side[0] if len(side) == 1 and rng.random() < 0.7 else side for side in sides]
        return *sides, *[rng.choice(transforms)] * rng.choice([0, 0, 0, 1, 2])

    for seed, arguments in seeded(case):
        for name in JIWER:
            assert result(our_jiwer, name, *arguments) == result(jiwer, name, *arguments), seed


def test_sacrebleu():
    def case(rng):
        count = rng.randint(2, 4)
        return [sentences(rng, count) for _ in range(rng.choice([1, 1, 3]))]

    for seed, rows in seeded(case):
        predictions, *sets = zip(*rows, strict=True)
        ours = ds.bleu(predictions, [row[1:] for row in rows], convention="sacrebleu")
        corpus = sacrebleu.corpus_bleu(predictions, sets)
        each = [sacrebleu.sentence_bleu(row[0], row[1:]).score / 100 for row in rows]
        assert ours.value == pytest.approx(corpus.score / 100, rel=0, abs=1e-12), seed
        assert ours.samples.tolist() == pytest.approx(each, rel=0, abs=1e-12), seed
        assert [ours.details[f"matches_{n}"] for n in range(1, 5)] == corpus.counts, seed


@pytest.mark.parametrize(
    ("ours", "theirs", "name"),
    [
        (our_anls, anls, "anls_score"),
        (our_star, anls_star, "anls_score"),
        *((our_jiwer, jiwer, name) for name in JIWER),
    ],
)
def test_the_arguments_are_the_originals(ours, theirs, name):
    def arguments(module):
        defaults = {getattr(module, key, object()): key for key in ("wer_default", "cer_default")}
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(one.name, one.kind, defaults.get(one.default, one.default)) for one in parameters]

    assert arguments(ours) == arguments(theirs)
