"""relaxed_accuracy, vqa_accuracy and contains."""

import json
import random
import sys
from pathlib import Path

import docscore as ds
import pytest
from docscore import reference
from docscore._metrics.table import METRICS
from hypothesis import given
from hypothesis import strategies as st
from strategies import answers, assert_equals_twin, batches

NUMBER_PARTS = [
    *("100", "105", "95", "1.05", "0.42", "42", "0", "1", "１２", "٣", "²", "1e3", "1E-9", "1e999"),
    *("0.1234567890123456", "inf", "Infinity", "nan", "B", "blue", "É", "İ"),
    *"%%..,,$_+-  \n\x1c\xa0\"'!",
]
VQA_PARTS = [
    *("a", "The", "an", "two", "None", "ten", "dont", "don't", "somebody'd", "y'alld've", "Im"),
    *("stop", "'s", "'S", "1", "1,0", "３", "Σ", "é", "東", "." * 16, "\ud800"),
    *" " * 8,
    *"..,,?!-/\"(_'\n\t\r\xa0",
]


def samples(parts, most=3):
    texts = st.lists(st.sampled_from(parts), max_size=5).map("".join)
    noise = st.sampled_from(["", *parts])

    @st.composite
    def sample(draw):
        base = draw(texts)
        near = st.tuples(noise, noise).map(lambda ends: base.join(ends))
        one = st.just(base) | near | near | texts
        return draw(one), draw(st.lists(one, min_size=1, max_size=most))

    return sample()


@pytest.mark.parametrize("convention", METRICS["relaxed_accuracy"].conventions)
@given(batches(samples(NUMBER_PARTS) | answers(16), 8))
def test_relaxed_accuracy_equals_its_twin(convention, batch):
    assert_equals_twin("relaxed_accuracy", *batch, convention=convention)


@given(st.decimals(0, 10**7, places=4).map(str), st.sampled_from([0.95, 1.05]))
def test_the_edge_of_the_tolerance_falls_as_in_doubles(number, factor):
    edge = float(number) * factor
    assert_equals_twin("relaxed_accuracy", [f"{edge:.6f}", repr(edge)], [number] * 2)


def test_every_script_s_digits_are_read():
    digits = [chr(code) for code in range(sys.maxunicode + 1) if chr(code).isdigit()]
    values = [f"1{int(digit) if digit.isdecimal() else digit}" for digit in digits]
    assert ds.relaxed_accuracy([f"1{digit}" for digit in digits], values).value == 1
    assert ds.relaxed_accuracy([f"{d}." for d in digits], digits, convention="mistral").value == 1


@pytest.mark.parametrize("convention", METRICS["vqa_accuracy"].conventions)
@given(batches(samples(VQA_PARTS, 10) | answers(16), 8))
def test_vqa_accuracy_equals_its_twin(convention, batch):
    assert_equals_twin("vqa_accuracy", *batch, convention=convention)


def test_a_lone_reference_earns_no_vqa_accuracy():
    assert ds.vqa_accuracy(["a"] * 3, ["a", ["a"] * 2, ["a"] * 4]).samples.tolist() == [0, 1 / 3, 1]


@pytest.mark.parametrize("formula", [False, True])
@pytest.mark.parametrize("convention", ["ocrbench", "lmms-eval"])
@given(batches(samples([*"aAbＡｂ１1 \n\t\u3000Σ．É", "a" * 30]) | answers(), 8))
def test_contains_equals_its_twin(convention, formula, batch):
    assert_equals_twin("contains", *batch, convention=convention, formula=formula)


@pytest.mark.parametrize("module", [ds, reference])
def test_the_values_of_the_original_scorers(module):
    lines = (Path(__file__).parent / "data/accuracy-vectors.jsonl").read_text("utf-8").splitlines()
    for row in map(json.loads, lines):
        for convention, expected in row["expected"].items():
            score = getattr(module, row["metric"])(
                [row["prediction"]], [row["references"]], convention=convention, **row["options"]
            )
            assert score.value == pytest.approx(expected, abs=1e-12), (convention, row)


def test_the_shared_values_of_the_original_scorers(shared):
    lines = (shared / "benchmarks/vectors.jsonl").read_text("utf-8").splitlines()
    names = ("relaxed_accuracy", "vqa_accuracy", "contains")
    rows = [row for row in map(json.loads, lines) if row["metric"] in names]
    assert {row["metric"] for row in rows} == set(names)
    for row in rows:
        metric = ds.metric(row["metric"], convention=row["convention"], **row["options"])
        assert metric.one(row["prediction"], row["references"]) == pytest.approx(
            row["expected"], abs=1e-9
        ), row


@pytest.mark.usefixtures("cpu_level")
def test_contains_finds_a_part_of_any_length_at_any_place():
    rng, replies, answers = random.Random(0), [], []
    for _ in range(4000):
        reply = "".join(
            rng.choices("aAb \n\0[é", [9, 9, 9, 2, 1, 1, 1, 0.05], k=rng.randrange(140))
        )
        start, end = sorted(rng.randrange(len(reply) + 1) for _ in range(2))
        part = list(reply[start:end].swapcase())
        if rng.random() < 0.5:
            part.insert(rng.randrange(len(part) + 1), rng.choice("a\0{"))
        replies.append(reply)
        answers.append(["".join(part)])
    assert_equals_twin("contains", replies, answers)


def test_contains_takes_two_latin1_characters_for_one_only_as_its_twin_does():
    pairs = [(chr(a), chr(b)) for a in range(256) for b in {a, a ^ 0x20, 0x0A, 0x20}]
    for form in ("{}", "x{}x"):
        replies = [f"-{form.format(a)}-" for a, _ in pairs]
        assert_equals_twin("contains", replies, [[form.format(b)] for _, b in pairs])
