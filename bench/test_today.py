"""The packages that people run today, against one batch call on one thread."""

import anls
import anls_star
import docscore as ds
import jiwer
import pytest


@pytest.mark.parametrize("package", ["anls", "anls_star"])
def test_anls(race, workload, package):
    # They take tens of seconds on the whole workload.
    predictions, references = (side[: len(side) // 50] for side in workload("vqa_en"))
    scores = {
        "anls": lambda: list(map(anls.anls_score, predictions, references)),
        "anls_star": lambda: list(map(anls_star.anls_score, map(tuple, references), predictions)),
    }

    def ours():
        return ds.anls(predictions, references, convention=package, workers=1).samples

    race(f"2% of `vqa_en`, `anls` as {package}", ours, {f"`{package}`": scores[package]}, rounds=3)


@pytest.mark.parametrize("name", ["pages_en", "pages_zh", "pages_hard"])
def test_jiwer(race, workload, name):
    predictions, references = workload(name)

    def ours():
        return ds.cer(predictions, references, convention="jiwer", workers=1).value

    race(f"`{name}`, `cer`", ours, {"jiwer": lambda: jiwer.cer(references, predictions)}, rounds=3)
