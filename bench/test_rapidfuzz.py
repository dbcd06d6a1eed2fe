"""The headline rows: one thread on each side, from Python lists to the final value."""

import json
import unicodedata

import docscore as ds
import peers
import polyleven
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist


def first_references(batch):
    return batch[0], [references[0] for references in batch[1]]


def read(path):
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [row["prediction"] for row in rows], [row["references"] for row in rows]


@pytest.mark.parametrize(("name", "must", "goal"), [("vqa_en", 20, 30), ("vqa_ja", 6, 15)])
def test_anls(race, workload, name, must, goal):
    batch = workload(name)
    peer = {"RapidFuzz `cpdist`": lambda: peers.anls(*batch)}
    race(f"`{name}`, `anls`", lambda: ds.anls(*batch, workers=1).value, peer, must, goal)


def test_distances(race, workload):
    batch = first_references(workload("vqa_en"))
    peer = {"RapidFuzz `cpdist`": lambda: cpdist(*batch, scorer=Levenshtein.distance)}
    race("`vqa_en`, `distances`", lambda: ds.distances(*batch, workers=1), peer, 4, 8)


def test_distance_in_a_loop(race, workload):
    batch = first_references(workload("vqa_en"))

    def loop(distance):
        return lambda: [distance(a, b) for a, b in zip(*batch, strict=True)]

    peer = {"RapidFuzz": loop(Levenshtein.distance), "polyleven": loop(polyleven.levenshtein)}
    race("`vqa_en`, `distance` in a loop", loop(ds.distance), peer, 1.2, 2)


def test_one_in_a_loop(race, workload):
    batch, anls = workload("vqa_en"), ds.metric("anls")

    def loop():
        return sum([anls.one(p, r) for p, r in zip(*batch, strict=True)]) / len(batch[0])

    race(
        "`vqa_en`, `one` in a loop",
        loop,
        {"RapidFuzz": lambda: peers.anls_in_a_loop(*batch)},
        7,
        12,
    )


def test_anlsl(race, workload):
    batch = workload("lists")
    peer = {"RapidFuzz `cdist`, SciPy": lambda: peers.anlsl(*batch)}
    race("`lists`, `anlsl`", lambda: ds.anlsl(*batch, workers=1).value, peer, 15, 30)


@pytest.mark.parametrize("name", ["pages_en", "pages_zh", "pages_hard"])
def test_cer(race, workload, name):
    batch = workload(name)
    peer = peers.hinted(peers.cer, *batch)
    race(f"`{name}`, `cer`", lambda: ds.cer(*batch, workers=1).value, peer, 4, 10, rounds=5)


def test_crr(race, workload):
    batch = workload("pages_zh")
    peer = peers.hinted(peers.crr, *batch)
    race("`pages_zh`, `crr`", lambda: ds.crr(*batch, workers=1).value, peer, 4, 10, rounds=5)


def test_real_pages(race, shared):
    pages = first_references(read(shared / "real" / "mdpbench_pages.jsonl"))
    # Composed beforehand, so that the peer need not. docscore still checks every page.
    batch = [[unicodedata.normalize("NFC", page) for page in side] for side in pages]
    peer = peers.hinted(peers.cer, *batch)
    race("MDPBench pages, `cer`", lambda: ds.cer(*batch, workers=1).value, peer, 4, 10, rounds=5)


@pytest.mark.parametrize("is_fresh", [True, False])
def test_sequence_f1(race, workload, is_fresh):
    """RapidFuzz compares the lines' hashes, which Python keeps from one call to the next."""
    saved, batch = json.dumps(workload("order")), []

    def read_again():
        if is_fresh or not batch:
            batch[:] = json.loads(saved)

    def ours():
        return ds.sequence_f1(*batch, match="lcs", workers=1).value

    read_again()
    label = "`order`, `sequence_f1` by `lcs`, " + ("just read" if is_fresh else "hashed before")
    peer = {"RapidFuzz `LCSseq`": lambda: peers.sequence_f1(*batch)}
    race(label, ours, peer, 1.5, 3, before_each=read_again)


@pytest.mark.parametrize(
    "name",
    [
        "lmms_docvqa_llama32",
        "docvqa_qwen2_vl_7b_instruct",
        "jcommonsenseqa_ja",
        "longbench_multifieldqa_zh",
    ],
)
def test_real_answers(race, shared, name):
    batch = read(shared / "real" / f"{name}.jsonl")
    peer = {"RapidFuzz `cpdist`": lambda: peers.anls(*batch)}
    race(f"`{name}`, `anls`", lambda: ds.anls(*batch, workers=1).value, peer, rounds=30)
