import sys
import unicodedata

import docscore as ds
import pytest
from docscore import _native, reference
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import on_each_level, steps, texts

ASSIGNED = [
    chr(c) for c in range(sys.maxunicode + 1) if unicodedata.category(chr(c)) not in ("Cn", "Co")
]


@settings(max_examples=400)
@given(texts(), steps)
def test_steps_equal_their_twins(text, steps):
    assert on_each_level(lambda: ds.normalize(text, steps)) == reference.normalize(text, steps)


@given(
    texts(),
    st.permutations(["nfkc", "nfc", "lower", "casefold", "collapse", "strip"]),
    st.integers(1, 6),
)
def test_the_steps_of_the_vector_pass_in_any_order(text, steps, count):
    steps = steps[:count]
    assert on_each_level(lambda: ds.normalize(text, steps)) == reference.normalize(text, steps)


@pytest.mark.parametrize(
    "steps",
    ["lower", "casefold", "nfc", "nfkc", "nospace", "punctuation", "nfc+lower+collapse", "cjk"],
)
def test_every_character_that_python_knows(steps):
    steps = steps.split("+")
    normalize = _native.Normalizer(steps)
    texts = [f"{char}か{char}  a{char}" if ord(char) < 0x3400 else f"e{char}" for char in ASSIGNED]
    assert [text for text in texts if normalize(text) != reference.normalize(text, steps)] == []


def test_every_character_that_grows_in_upper_case_lengthens_the_rrc_denominator():
    known = [
        char
        for char in ASSIGNED
        if char.isalpha() and char.lower() != "a" and len(char.lower()) == 1
    ]
    scores = ds.anls([f"{char}a" for char in known], ["aa"] * len(known), convention="rrc")
    assert scores.samples.tolist() == [1 - 1 / (len(char.upper()) + 1) for char in known]


@pytest.mark.parametrize(
    ("text", "steps", "expected"),
    [
        ("\x1c a \u3000 b\n", ["strip"], "a \u3000 b"),
        ("\x1c a \u3000 b\n", ["collapse"], "a b"),
        ("a\u200b b", ["nospace"], "a\u200bb"),
        ("ΟΔΟΣ İ", ["lower"], "οδος i\u0307"),
        ("Straße ΟΔΟΣ", ["casefold"], "strasse οδοσ"),
        ("e\u0301 ｶﾞ", ["nfc"], "é ｶﾞ"),
        ("ｶﾞ①", ["nfkc"], "ガ1"),
        ("「$1,000」。", ["punctuation"], "$1000"),
        ("カタカナー", ["kana"], "かたかなー"),
        (" ＡＢＣ  def 東京 タワー 3 ", "cjk", "abc def東京タワー3"),
        ("서울 타워", "cjk", "서울 타워"),
        ("a - b", ["collapse", "punctuation"], "a  b"),
        ("a - b", ["punctuation", "collapse"], "a b"),
        ("\ufeff\ud83d\ude00", [], "\ufeff\ud83d\ude00"),
    ],
)
def test_examples(text, steps, expected):
    assert ds.normalize(text, steps) == expected
