"""Replies that reason before they answer, and the accuracies of ChartQA, TextVQA and OCRBench."""

import json
import random
from time import perf_counter

import docscore as ds
import peers
import pytest
from docscore import reference

pytestmark = pytest.mark.headline


def fresh(samples):
    """The two sides of a batch, as strings of their own."""
    return json.loads(json.dumps(list(zip(*samples, strict=True))))


def charts(rng, answers):
    """Three in four answers are numbers, as in ChartQA."""
    for prediction, references in zip(*answers, strict=True):
        if rng.random() < 0.25:
            yield prediction, references[:1]
            continue
        true, digits = rng.lognormvariate(4, 2), rng.randrange(3)
        found = true * rng.choice([1, 1, 1, rng.gauss(1, 0.1)])
        yield f"{found:.{digits}f}{'%' * (rng.random() < 0.1)}", [f"{true:.{digits}f}"]


def people(rng, answers):
    """Ten answers each, of which most agree, as in TextVQA."""
    for prediction, references in zip(*answers, strict=True):
        others = [*references, rng.choice(answers[0])]
        yield (
            prediction,
            [rng.choice(others if rng.random() < 0.3 else others[:1]) for _ in range(10)],
        )


def sentences(rng, answers):
    """Half of the answers stand in a sentence, as in OCRBench."""
    for prediction, references in zip(*answers, strict=True):
        yield rng.choice(["{}", 'The text in the image reads "{}".']).format(prediction), references


@pytest.mark.parametrize(
    ("name", "samples", "share"),
    # The twin of vqa_accuracy would take eight seconds on the whole workload.
    [("relaxed_accuracy", charts, 1), ("vqa_accuracy", people, 0.1), ("contains", sentences, 1)],
    ids=["relaxed_accuracy", "vqa_accuracy", "contains"],
)
def test_accuracy(race, workload, seed, name, samples, share):
    answers = [side[: round(len(side) * share)] for side in workload("vqa_en")]
    batch = fresh(samples(random.Random(seed), answers))
    ours, twin = getattr(ds, name), {"its twin": lambda: getattr(reference, name)(*batch).value}
    race(f"`{name}`", lambda: ours(*batch, workers=1).value, twin, 20, rounds=5)


@pytest.mark.parametrize(
    ("label", "form", "cuts"),
    [
        (
            "`<think>` and `<answer>`",
            "<think>{}</think>\n<answer>{}</answer>",
            {
                "`rfind`": lambda replies: [r[r.rfind("<answer>") + 8 : -9] for r in replies],
                "`rpartition`": lambda replies: [r.rpartition("<answer>")[2][:-9] for r in replies],
            },
        ),
        (
            "prose and `<answer>`",
            "{}\n<answer>{}</answer>",
            {"`rfind`": lambda replies: [r[r.rfind("<answer>") + 8 : -9] for r in replies]},
        ),
    ],
    ids=["think", "prose"],
)
def test_unwrap(race, workload, seed, label, form, cuts):
    rng, (predictions, references) = random.Random(seed), workload("vqa_en")
    count, words = len(predictions) // 10, " ".join(predictions[:10_000]) * 10
    words = words.encode("ascii", "ignore").decode()
    starts = (rng.randrange(len(words) - 2_000) for _ in range(count))
    replies = [form.format(words[at : at + 1_960], one) for at, one in zip(starts, predictions)]  # noqa: B905
    references = references[:count]

    def script(cut, name):
        return lambda: peers.anls_scripts(cut(replies), references)[name]()

    def ours():
        return ds.anls(replies, references, unwrap="answer", workers=1).value

    scripts = {
        f"{how}, {name}": script(cut, name)
        for how, cut in cuts.items()
        for name in peers.anls_scripts()
    }
    race(f"2,000 characters of {label}, `anls` with `unwrap`", ours, scripts, 2)


def test_floods_take_linear_time(note):
    def seconds(reply):
        start = perf_counter()
        ds.anls([reply], ["x"], unwrap="answer")
        return perf_counter() - start

    pieces = ["<think>", "<answer>", "</answer>", "{", "}", "\\boxed{", "```", "```a\n", "Answer:"]
    times = {
        piece: [
            min(seconds(piece * (length // len(piece)) + "}") for _ in range(5))
            for length in (1_000_000, 8_000_000)
        ]
        for piece in pieces
    }
    slowest, growth = max(t[0] for t in times.values()), max(t[1] / t[0] for t in times.values())
    note(
        f"A reply of a million characters of one mark takes at most {slowest * 1e3:.0f} ms, "
        f"and one 8 times as long at most {growth:.1f} times that."
    )
