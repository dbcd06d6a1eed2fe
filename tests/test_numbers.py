import docscore as ds
import pytest
from docscore import reference
from docscore.reference import _numbers
from hypothesis import given
from hypothesis import strategies as st

WORDS = [*_numbers.CARDINALS, *_numbers.ORDINALS, *[*_numbers.SCALES, "and", "point", "a"] * 4]
ENGLISH = [word + gap for word in WORDS for gap in (" ", " ", "-")] + ["Ten", "x", "é", "", "1 "]
HAN = [*_numbers.HAN_DIGITS, *[*_numbers.HAN_SCALES] * 2, *"点点分米 25", "百分之", "1.5", "\ud800"]
DIGITS = [*"0019,,..０５，． $-x万", "000", ",000", ",00", "123456", " million"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (text, "10000")
            for text in ("1万", "一万", "10,000", "ten thousand", "１０，０００", "1 万")
        ],
        ("Ten Thousand and five", "10005"),
        ("two hundred and three hundred", "200 and 300"),
        ("two point five million, a billion", "2500000, 1000000000"),
        ("$2.45 billion", "$2450000000"),
        ("the twenty-first, the Twelfth", "the 21st, the 12th"),
        ("a thirty second delay", "a 30 second delay"),
        ("one two", "1 2"),
        ("someone often, in million", "someone often, in million"),
        ("1億2000万円", "120000000円"),
        ("3.5万人、十万八千里", "35000人、108000里"),
        ("一亿两千万", "120000000"),
        ("3万亿 1万2000亿", "3000000000000 1200000000000"),
        ("一百零五", "105"),
        ("二〇二四年", "2024年"),
        ("三点五万", "35000"),
        ("三点五十分", "3点50分"),
        ("百分之十二点五", "12.5%"),
        ("5千米", "5千米"),
        ("2020 千葉", "2020 1000葉"),
        ("2020一季度", "2020 1季度"),
        ("1.50 .5 58,890.00", "1.5 0.5 58890"),
        ("5,31,80,703", "53180703"),
        ("007 1.2.30 1,2,3 1,234,56", "007 1.2.30 1,2,3 1,234,56"),
        ("1,234,567,890,123,456,789,012,345,678,901,234,567,890", "1234567890" * 4),
        ("\ud800一", "\ud8001"),
    ],
)
def test_numerals_become_digits(text, expected):
    assert ds.normalize(text, ["numbers"]) == expected
    assert reference.normalize(text, ["numbers"]) == expected


def in_han(value):
    if value == 0:
        return ""
    scales = {10**8: "億", 10**4: "万", 1000: "千", 100: "百", 10: "十", 1: ""}
    scale = next(scale for scale in scales if scale <= value)
    count, rest = divmod(value, scale)
    start = in_han(count) if count > 9 else "〇一二三四五六七八九"[count]
    return start + scales[scale] + in_han(rest)


def in_english(value):
    names = {number: word for word, number in _numbers.CARDINALS.items()}
    if value < 100:
        return names.get(value) or f"{names[value - value % 10]}-{names[value % 10]}"
    scales = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
    scale = next(scale for scale in scales if scale <= value)
    count, rest = divmod(value, scale)
    return f"{in_english(count)} {scales[scale]}" + (f" {in_english(rest)}" if rest else "")


@given(st.lists(st.sampled_from("00123456789"), min_size=1, max_size=11))
def test_every_spelling_of_an_integer_gives_it_back(digits):
    value = int("".join(digits)) + 1
    for text in (in_han(value), in_english(value), f"{value:,}"):
        assert ds.normalize(text, ["numbers"]) == str(value), text


@pytest.mark.parametrize("pieces", [ENGLISH, HAN, DIGITS, ENGLISH[::9] + HAN + DIGITS])
@given(rng=st.randoms(use_true_random=True))
def test_equals_twin(pieces, rng):
    for _ in range(10):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        assert ds.normalize(text, ["numbers"]) == reference.normalize(text, ["numbers"]), text


def test_a_metric_takes_the_step():
    assert ds.anls(["1万円"], ["10,000円"], normalize=["numbers"]).value == 1
