"""Seeded random samples for comparisons with other packages, and with the twins."""

import os
import random

from strategies import ALPHABETS, misread

# A longer run: DOCSCORE_CASES=100000 pytest tests/test_differential.py
COUNT = int(os.environ.get("DOCSCORE_CASES", "500"))

WORDS = [
    *("a", "an", "the", "The", "cat", "cats", "sat", "on", "東京", "都", "です", "é", "_", "😀"),
    *("1", "20", "3.5", "1,000", ".", ",", "..", "-", "-\n", "'", "。", "、", "《", "》", "$", "ß"),
    *("&amp;", "&lt;", "&quot;", "amp;", "<skipped>", "(", "/", "ＡＢ", "ก", "Σ", "\u0301", "²"),
]
LEAVES = [
    *("", " ", "a", "A", "ab", "ac", "abc", "abd", "total", "Total ", "totals", "東京都", "東京"),
    *("1", "1.0", "True", "None", "12.5", 0, 1, 1.0, True, False, 12.5, 1e21, 2**53 + 1, 2.0**53),
    *(None, None, None),
]
KEYS = ["a", "b", "name", "住所", "1", 1, True, 2.0, None, ("a", 1)]


def seeded(make, count=COUNT):
    """`count` results of `make`, each with the seed that gives it again."""
    return ((seed, make(random.Random(seed))) for seed in range(count))


def answer(rng):
    """A prediction, and one to three references."""
    alphabet = "".join(rng.sample(ALPHABETS, rng.randint(1, 2)))
    base = "".join(rng.choices(alphabet, k=rng.choice([0, 1, 2, 4, 6, 10, 20, 40, 70])))
    rates = rng.choices([0, 0.2, 0.6, 1.5], k=rng.randint(2, 4))
    prediction, *references = (misread(rng, base, alphabet, rate) for rate in rates)
    return rng.choice([prediction, prediction.upper(), f" {prediction}  "]), references


def sentences(rng, count):
    """Texts that share runs of words, with every kind of gap between them."""
    vocabulary = rng.sample(WORDS, rng.choice([2, 5, len(WORDS)]))
    gaps = rng.choice([[" "], ["", " "], ["", " ", " ", "  ", "\t", "\n", " \u3000", "\x1c"]])

    def words(length):
        return [rng.choice(vocabulary) + rng.choice(gaps) for _ in range(length)]

    def variant():
        kept = [word if rng.random() < 0.8 else "".join(words(rng.randint(0, 2))) for word in base]
        return "".join(kept)

    base = words(rng.choice([0, 1, 2, 4, 8, 16, 40]))
    return [variant() for _ in range(count)]


def structure(rng, depth):
    """A true answer."""
    kind = rng.choice([list, list, dict, dict, tuple, str]) if depth else str
    if kind is str:
        return rng.choice(LEAVES)
    count = rng.randint(kind is tuple, 4)
    items = [structure(rng, rng.randrange(depth)) for _ in range(count)]
    return dict(zip(rng.sample(KEYS, count), items, strict=True)) if kind is dict else kind(items)


def guess(rng, truth, slips):
    """A prediction that departs from `truth` with probability `slips` at each value."""
    if rng.random() < slips:
        return guess(rng, structure(rng, rng.randint(0, 1)), 0)
    if isinstance(truth, tuple):
        return guess(rng, rng.choice(truth), slips)
    if not isinstance(truth, list | dict):
        return truth
    entries = list(truth.items() if isinstance(truth, dict) else enumerate(truth))
    entries = [entry for entry in entries if rng.random() >= slips]
    entries += [(rng.choice(KEYS), structure(rng, 1)) for _ in range(2) if rng.random() < slips]
    guessed = [(key, guess(rng, value, slips)) for key, value in rng.sample(entries, len(entries))]
    return dict(guessed) if isinstance(truth, dict) else [value for _, value in guessed]


def crowded(rng):
    """Two lists of up to nine items of several sizes, with many equally good matchings."""
    truth, others = ([structure(rng, 1) for _ in range(rng.randint(3, 9))] for _ in range(2))
    return guess(rng, rng.choice([truth, others]), 0.2), truth


def nested(rng):
    """A prediction and its truth."""
    truth = structure(rng, rng.randint(0, 4))
    if truth == []:
        truth = [[]]  # Against a text it would be no alternatives, which is refused.
    return guess(rng, truth, rng.choice([0, 0.1, 0.3, 0.5])), truth
