import docscore as ds
import pytest
from docscore import reference
from docscore.reference._choice import label
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import answers, assert_equals_twin, batches, steps

PIECES = [
    *(
        "Answer",
        "answer: ",
        " is ",
        "option",
        "choice is",
        "答案",
        "是",
        "正解は",
        "選択肢",
        "です",
    ),
    *("A", "B", "I", "a", "b", "Ｂ", "2", "②", "(B)", "[A]", "{B}", " or ", " and ", "cat", "と"),
    *("或者", "或", "または"),
    *" " * 6,
    *"().,'’-*:/、\n\u3000\ud800",
]
replies = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(batches(answers(16)), st.none() | steps)
def test_whole_texts_equal_the_twin(batch, steps):
    assert_equals_twin("choice_accuracy", *batch, normalize=steps)


@settings(max_examples=300)
@given(st.lists(replies, min_size=8, max_size=8))
def test_extraction_equals_the_twin(replies):
    labels = [label(reply.strip()) for reply in replies]
    references = [["Z", found or "B"] for found in labels]
    assert_equals_twin("choice_accuracy", replies, references, extract=True)
    score = ds.choice_accuracy(replies, references, extract=True)
    assert score.details["unreadable"] == labels.count(None)


@pytest.mark.parametrize("module", [ds, reference])
@pytest.mark.parametrize(
    "reply",
    [
        *(
            "B",
            "b",
            "(B)",
            "Answer: b",
            "Ｂ.",
            "B) Paris",
            "(B) 42",
            "**B**",
            "B. A cat",
            "Option B",
        ),
        *("The answer is B because A is wrong.", "**Final answer:**\n(b)", "B\n\nIt is a city."),
        *("Answer: A. No, wait. Answer: B", "The correct option is B.", "I think (B) is right"),
        *(r"$\boxed{B}$", "正解はBです。", "答案：Ｂ", "答案是选项B", "B, I think"),
    ],
)
def test_replies_that_choose_b(module, reply):
    score = module.choice_accuracy([reply] * 3, ["B", "(b) Paris", "A"], extract=True)
    assert list(score.samples) == [1, 1, 0]


@pytest.mark.parametrize(
    "reply",
    [
        *("", "Paris", "A cat", "I don't know", "I'm not sure", "A or B", "(A), (B)", "e.g. this"),
        *("The answer is a matter of taste", "Answer: A and C", "Answer: I cannot tell", "1.5"),
        *("Both (A) and (B)", "The answers vary", "Answer: 12"),
        *("AまたはB", "正解はAもしくはBです", "A或者B", "A还是B", "答案是A与B"),
    ],
)
def test_an_unreadable_reply_is_wrong_and_counted(reply):
    score = ds.choice_accuracy([reply, "②"], [list("ABCEI1"), "2"], extract=True)
    assert score.details == {"n": 2, "sum": 1, "unreadable": 1}


def test_without_extraction_the_whole_text_counts():
    score = ds.choice_accuracy([" B", "(B)", "b", "田園"], ["B", "B", "B", "田園"])
    assert (score.samples.tolist(), score.details["unreadable"]) == ([1, 0, 0, 1], 0)


def test_extraction_refuses_a_reference_that_names_no_option():
    with pytest.raises(ValueError, match=r"sample 1: .* must name one option"):
        ds.choice_accuracy(["A", "B"], ["A", "Paris"], extract=True)
