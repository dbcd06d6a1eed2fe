"""A short walk through the unsafe code, which `make valgrind` also runs under Memcheck."""

import contextlib
import random

import docscore as ds
import pyarrow as pa
from docscore import _native

LENGTHS = [*range(70), 127, 129, 255, 257, 700]


def pairs():
    """Texts of each width that end at every place of a vector, each in a block of its own."""
    rng = random.Random(0)
    for alphabet in ("abC ", "aé ß", "東京か a", "a😀東 "):
        for length in LENGTHS:
            text = "".join(rng.choices(alphabet, k=length))
            yield text, "".join(char for char in text if rng.random() < 0.9)


def results(predictions, references):
    alternatives = [[text, text.upper()] for text in references]
    calls = [
        (ds.anls, predictions, alternatives),
        (ds.anls, pa.array(predictions), pa.array(alternatives)),
        (ds.anls, *(pa.array(side[:220], pa.string_view()) for side in (predictions, references))),
        (ds.anlsl, *(pa.array(side[:220]) for side in (alternatives, alternatives[1:]))),
        (ds.cer, pa.chunked_array([predictions], pa.string_view()), references),
        (ds.crr, predictions, references),
        (ds.wer, predictions, references),
        (ds.anlsl, [[text] for text in predictions], alternatives),
        (ds.sequence_f1, [list(text.encode()) for text in predictions], [[97]] * len(references)),
    ]
    found = [metric(left, right, workers=2).value for metric, left, right in calls]
    for call in (ds.distance, ds.metric("anls").one):
        found += map(call, predictions, references)
    with contextlib.suppress(TypeError):  # A refused block lets go of what it has borrowed.
        ds.anls([*predictions, None], [*alternatives, ["a"]])
    return found


def test_every_cpu_level_gives_the_same_results():
    sides, found = list(map(list, zip(*pairs(), strict=True))), []
    for level in _native.cpu_levels():
        _native.use_cpu_level(level)
        found.append(results(*sides))
    assert found == found[:1] * len(found)


if __name__ == "__main__":
    test_every_cpu_level_gives_the_same_results()
    print("Ran on:", *_native.cpu_levels())
