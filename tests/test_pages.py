import docscore as ds
import pytest
from docscore import reference
from hypothesis import given
from hypothesis import strategies as st
from strategies import assert_equals_twin, batches, pairs, steps

pages = batches(pairs(128), most=3)
units = st.sampled_from(["char", "grapheme", "word"])
averages = st.sampled_from(["pooled", "mean"])


@given(pages, units, st.none() | steps, averages)
def test_cer_equals_its_twin(batch, unit, steps, average):
    assert_equals_twin("cer", *batch, unit=unit, normalize=steps, average=average)


@given(pages, st.sampled_from([None, str.split, list]), st.none() | steps, averages)
def test_wer_equals_its_twin(batch, tokenize, steps, average):
    assert_equals_twin("wer", *batch, tokenize=tokenize, normalize=steps, average=average)


@pytest.mark.parametrize("name", ["cer", "wer"])
@given(pages)
def test_the_jiwer_convention_equals_its_twin(name, batch):
    assert_equals_twin(name, *batch, convention="jiwer")


@given(pages, units, st.none() | steps)
def test_ned_equals_its_twin(batch, unit, steps):
    assert_equals_twin("ned", *batch, unit=unit, normalize=steps)


@pytest.mark.parametrize("count", ["alignment", "lcs", "bag"])
@given(st.sampled_from(["crr", "ocrr"]), pages, units, st.none() | steps, averages)
def test_recognition_rates_equal_their_twins(count, name, batch, unit, steps, average):
    assert_equals_twin(name, *batch, count=count, unit=unit, normalize=steps, average=average)


@given(pairs())
def test_each_way_to_count_finds_at_least_the_hits_of_the_one_before(pair):
    rates = [ds.metric("crr", count=count).one(*pair) for count in ("alignment", "lcs", "bag")]
    assert 0 <= rates[0] <= rates[1] <= rates[2] <= 1


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    ("name", "predictions", "references", "options", "expected"),
    [
        ("cer", ["abcd", "xy"], ["abcd", ""], {}, 0.5),
        ("cer", ["abcd", "xy"], ["abcd", ""], {"average": "mean"}, 1),
        ("cer", ["carts"], [["cart"]], {}, 0.25),
        ("cer", ["wx yz"], ["ab cd"], {}, 0.8),
        ("cer", ["wx yz"], ["ab cd"], {"normalize": ["nospace"]}, 1),
        ("wer", ["東京都 is big"], ["東京 is big"], {}, 0.25),
        ("wer", ["a\tb"], ["a b"], {"convention": "jiwer"}, 1),
        ("ned", ["carts", ""], ["cart", ""], {}, 0.1),
        ("crr", ["ba"], ["ab"], {}, 0.5),
        ("crr", ["ba"], ["ab"], {"count": "bag"}, 1),
        ("crr", ["carts"], ["cart"], {}, 1),
        ("ocrr", ["carts"], ["cart"], {}, 0.8),
        ("crr", [""], [""], {}, 1),
        ("crr", ["a"], [""], {}, 0),
        ("ocrr", [""], ["a"], {}, 0),
    ],
)
def test_examples(module, name, predictions, references, options, expected):
    assert getattr(module, name)(predictions, references, **options).value == pytest.approx(
        expected
    )


def test_a_million_rows_are_pooled():
    assert ds.cer(["ab"] * 1_000_000, ["ac"] * 1_000_000).value == 0.5


@pytest.mark.usefixtures("cpu_level")
def test_real_pages_in_seventeen_languages(real):
    rows = real("mdpbench_pages")
    batch = [row["prediction"] for row in rows], [row["references"] for row in rows]
    assert round(ds.cer(*batch, normalize=[]).value, 6) == 0.449158
    assert round(ds.crr(*batch, normalize=[], count="lcs").value, 6) == 0.743946
    assert round(ds.crr(*batch, normalize=[], count="bag").value, 6) == 0.882831
    assert [ds.normalize(page, ["nfc"]) for page in batch[0]] == [
        reference.normalize(page, ["nfc"]) for page in batch[0]
    ]
