import docscore as ds
import pytest
from docscore import reference
from hypothesis import given, settings
from hypothesis import strategies as st

PIECES = [
    *("**", "__", "~~", "```", "# ", "> ", "- ", "---", "| ", " |", "![", "](", "[a](b)", "\\*"),
    *(
        "<b>",
        "</B>",
        "<td",
        "<br/>",
        "<p ",
        "<x>",
        "<!--",
        "-->",
        "&amp;",
        "&#",
        "&#x",
        "41",
        "d800;",
    ),
    *"ab  \n\n\r\t*_~`#|[]()<>=/&;\\!-+東\u3000\ud800",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=24).map("".join))
def test_markup_equals_its_twin(text):
    assert ds.normalize(text, ["markup"]) == reference.normalize(text, ["markup"])


def test_real_pages_equal_the_twin(real):
    for row in real("mdpbench_pages"):
        for text in (row["prediction"], *row["references"]):
            assert ds.normalize(text, ["markup"]) == reference.normalize(text, ["markup"])


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Total\n> - **12** _yen_, ~~13~~ `a*b*`", "Total\n12 yen, 13 a*b*"),
        ("**東京**都の*人口*", "東京都の人口"),
        ("```markdown\nTitle\n=====\n```", "Title"),
        ("| a | b |\n|:--|--:|\n| 1 \\| 2 | |", "a b\n1 | 2"),
        ('<table><tr><td colspan="2">a</td><td>b</td></tr></table>', "a b"),
        ("<ruby>東<rt>ひがし</rt></ruby>", "東ひがし"),
        ("H<sub>2</sub>O<br>x<!-- page 2 -->", "H2O x"),
        ("[**home**](http://a.example) ![a chart](1.png)", "home a chart"),
        ("R&amp;D &#x41;&#66; &lt;b&gt; \\*", "R&D AB <b> *"),
    ],
)
def test_marks_go(module, text, expected):
    assert module.normalize(text, ["markup"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("2 * 3 * 4", "2*3*4", "snake_case_name", "#1 in C#", "-5", "1. First", "10~20~30", "5*"),
        *(
            "a < b > c",
            "a<b and c>d",
            "<name@host.example>",
            "R&D; Q&A",
            "f[i](x)",
            "|x| + 1",
            "--",
        ),
        r"$\hat{x}_{1} + \hat{y}_{2}$",
    ],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert ds.normalize(text, ["markup"]) == text
