"""The drop-in modules against their originals, and the other metrics against their peers.

The slow peers get a part of a workload, and so does docscore.
"""

import anls
import anls_star
import docscore as ds
import jiwer
import pytest
import sacrebleu
from docscore import reference
from docscore.compat import anls as our_anls
from docscore.compat import anls_star as our_star
from docscore.compat import jiwer as our_jiwer
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp


def part(batch, share):
    return [side[: max(1, round(len(side) * share))] for side in batch]


def test_anls(race, workload):
    batch = part(workload("vqa_en"), 0.02)
    race(
        "vqa_en, compat.anls in a loop",
        lambda: list(map(our_anls.anls_score, *batch)),
        {"anls": lambda: list(map(anls.anls_score, *batch))},
        must=50,
        rounds=3,
    )


@pytest.mark.parametrize("name", ["vqa_en", "lists"])
def test_anls_star(race, workload, name):
    predictions, references = part(workload(name), 0.01)
    truths = list(map(tuple, references)) if name == "vqa_en" else references
    race(
        f"{name}, compat.anls_star in a loop",
        lambda: list(map(our_star.anls_score, truths, predictions)),
        {"anls_star": lambda: list(map(anls_star.anls_score, truths, predictions))},
        must=50,
        rounds=3,
    )


def test_anls_star_with_its_flags(race, workload):
    def invoice(items):
        return {"count": len(items), "items": [{"name": item, "tax": None} for item in items]}

    predictions, truths = (list(map(invoice, side)) for side in part(workload("lists"), 0.003))

    def scores(module):
        pairs = list(zip(truths, predictions, strict=True))
        return lambda: [module.anls_score(*pair, True, True)[0] for pair in pairs]

    label = "lists as records, compat.anls_star with both flags"
    race(label, scores(our_star), {"anls_star": scores(anls_star)}, must=50, rounds=3)


@pytest.mark.parametrize(
    ("name", "function", "field"),
    [
        ("pages_en", "cer", None),
        ("pages_zh", "cer", None),
        ("pages_en", "process_characters", "cer"),
        ("pages_en", "wer", None),
        ("pages_en", "mer", None),
        ("pages_en", "process_words", "wer"),
    ],
)
def test_jiwer(race, workload, name, function, field):
    predictions, references = workload(name)

    def scores(module):
        # A page at a time, so that docscore keeps to one thread.
        results = map(getattr(module, function), references, predictions)
        return [getattr(result, field) for result in results] if field else list(results)

    label = f"{name}, compat.jiwer.{function} in a loop"
    race(label, lambda: scores(our_jiwer), {"jiwer": lambda: scores(jiwer)}, must=20, rounds=3)


@pytest.mark.parametrize("name", ["vqa_en", "vqa_ja"])
def test_token_f1(race, workload, name):
    batch = part(workload(name), 0.2)
    race(
        f"{name}, token_f1",
        lambda: ds.token_f1(*batch, workers=1).value,
        {"its twin": lambda: reference.token_f1(*batch).value},
        must=20,
        rounds=3,
    )


@pytest.mark.parametrize(("name", "share"), [("vqa_en", 0.2), ("pages_en", 1)])
def test_bleu(race, workload, name, share):
    predictions, references = part(workload(name), share)
    references = [truth if isinstance(truth, str) else truth[0] for truth in references]

    def theirs():
        # Nothing may be cached between calls.
        Tokenizer13a.__call__.cache_clear()
        TokenizerRegexp.__call__.cache_clear()
        return sacrebleu.corpus_bleu(predictions, [references], force=True).score / 100

    race(
        f"{name}, bleu",
        lambda: ds.bleu(predictions, references, convention="sacrebleu", workers=1).value,
        {"sacrebleu": theirs},
        must=10,
        rounds=3,
    )
