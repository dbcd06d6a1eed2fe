"""What `docscore score` and `docscore compare` print and write."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import docscore as ds
import pytest
from docscore._cli import writers
from rich.cells import cell_len

ROWS = [
    {"id": "a", "prediction": "invoice", "references": ["invoices"], "type": ["表", "form"]},
    {"id": "b", "prediction": "東京", "references": ["東京"], "type": ["表"]},
    {"id": "c", "prediction": "wxyd", "references": ["abcd"], "type": "\x1b[31m[bold]"},
    {"id": "d", "prediction": "", "references": ["cat"]},
]


@pytest.fixture
def rows(save):
    return save("rows.jsonl", ROWS)


def test_json_holds_the_scores_of_the_python_api(rows, run):
    result = run.json("score", rows, "--metric", "anls", "--metric", "cer")
    assert (result["format"], result["empty"], result["missing"]) == (1, 1, 0)
    texts = [row["prediction"] for row in ROWS], [row["references"] for row in ROWS]
    for name, entry in result["scores"].items():
        score = ds.metric(name)(*texts)
        assert (entry["value"], entry["n"]) == (score.value, 4)
        assert (entry["signature"], tuple(entry["interval"])) == (score.signature, score.interval())


def test_a_signature_names_a_metric(rows, run):
    signature = ds.metric("anls", threshold=0.2).signature
    scores = run.json("score", rows, "--metric", "anls", "--metric", signature)["scores"]
    assert {name: entry["value"] for name, entry in scores.items()} == {
        "anls": 1.875 / 4,
        signature: 2.125 / 4,
    }


def test_a_convention_goes_to_the_metrics_that_have_it(rows, run):
    result = run.json("score", rows, "--metric", "anls", "--metric", "cer", "--convention", "rrc")
    assert result["scores"]["anls"]["signature"] == ds.metric("anls", convention="rrc").signature
    assert "cer has no convention rrc, so it is not used." in result["notes"]
    assert "lmms-eval" in run.refusal("score", rows, "--convention", "nope")
    assert "sequence_f1" in run.refusal("score", rows, "--metric", "nope")


def test_slices_count_a_sample_under_each_of_its_labels(rows, run):
    by_type = run.score(rows, "--by", "type")["by"]["type"]
    assert {label: (entry["n"], entry["value"]) for label, entry in by_type.items()} == {
        "表": (2, 0.9375),
        "form": (1, 0.875),
        "\x1b[31m[bold]": (1, 0),
        "(none)": (1, 0),
    }
    assert "its fields are 'id'" in run.refusal("score", rows, "--by", "kind")


def test_an_interval_over_few_samples_comes_with_a_caution(save, run):
    rows = save("a.jsonl", [{"pred": "a", "gold": "a", "half": at % 2} for at in range(30)])
    assert "too narrow" not in run("score", rows).stdout
    assert "too narrow" in run("score", rows, "--by", "half").stdout


def test_the_table_is_aligned_and_shows_control_codes_as_text(rows, run):
    table = run("score", rows, "--by", "type").stdout.split("\n\n")[1]
    assert "\\x1b[31m[bold]" in table
    assert len({cell_len(line) for line in table.splitlines()}) == 1


def test_crr_is_a_percentage_in_the_table_alone(rows, run):
    assert "58.82%" in run("score", rows, "--metric", "crr").stdout
    assert run.score(rows, "--metric", "crr")["value"] == 10 / 17


def test_samples_as_json_lines_score_the_same_again(save, run):
    rows = save("rows.jsonl", [*ROWS, {"id": "e", "prediction": "\ud800", "references": ["a"]}])
    entry = run.score(rows, "--samples", "out.jsonl")
    written = list(map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines()))
    assert [row["anls"] for row in written] == [0.875, 1, 0, 0, 0]
    assert written[-1]["prediction"] == "\ud800"
    assert run.score("out.jsonl") == entry


@pytest.mark.parametrize("field", ["anls", "id"])
def test_samples_keep_a_field_whose_name_is_taken(field, save, run):
    rows = save("a.jsonl", [{"qid": "q", "pred": "a", "gold": "a", field: "old"}])
    run("score", rows, "--by", field, "--by", "qid", "--samples", "out.jsonl")
    written = json.loads(Path("out.jsonl").read_text())
    assert (written["id"], written["anls"], written[f"by_{field}"]) == ("q", 1, "old")


def test_samples_do_not_repeat_a_column_that_slices(rows, run):
    run("score", rows, "--by", "id", "--samples", "out.jsonl")
    assert "by_id" not in Path("out.jsonl").read_text("utf-8")


def test_samples_as_csv_hold_no_formula(save, run):
    texts = ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "＝1"]
    rows = [{"id": f"={at}", "prediction": text, "answer": "東京"} for at, text in enumerate(texts)]
    run("score", save("rows.jsonl", rows), "--samples", "out.csv")
    with open("out.csv", encoding="utf-8", newline="") as file:
        header, *written = csv.reader(file.read().removeprefix("\ufeff").splitlines())
    assert header == ["id", "prediction", "references", "anls"]
    assert written == [[f"'={at}", f"'{text}", "東京", "0.0"] for at, text in enumerate(texts)]


def test_an_interrupted_write_leaves_the_old_file(save):
    path = Path(save("out.jsonl", "old"))

    def interrupted():
        yield "half"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        writers.write_rows(path, {"text": interrupted()})
    assert (os.listdir(), path.read_text()) == (["out.jsonl"], "old")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--samples", "./rows.jsonl"], "will not overwrite"),
        (["--samples", "x", "--report", "x"], "will not overwrite"),
        (["--report", "absent/x.html"], "no folder absent"),
        (["--samples", "x.xlsx"], "writes .csv or .jsonl"),
        (["--samples", "x" * 300], "cannot write"),
        (["absent.json"], "absent.json: No such file"),
    ],
)
def test_unusable_paths_are_refused(arguments, message, rows, run):
    assert message in run.refusal("score", rows, *arguments)
    assert os.listdir() == [rows]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_itself_is_refused(save, run):
    os.symlink("loop", "loop")
    assert "loop: " in run.refusal("score", "loop", "--samples", "out.jsonl")


def test_a_page_of_an_input_folder_is_not_overwritten(save, run):
    page = save("ocr/a.txt", "a")
    assert "will not overwrite" in run.refusal("score", "ocr", "ocr", "--samples", page)
    assert Path(page).read_text() == "a"


@pytest.mark.parametrize("field", ["question", "type"])
def test_a_deeply_nested_field_is_refused(field, save, run):
    save("a.jsonl", f'{{"pred": "a", "gold": "a", "{field}": {"[" * 700}{"]" * 700}}}')
    assert "nested too deeply" in run.refusal("score", "a.jsonl", "--by", field)


def test_a_report_of_extracted_choices(save, run):
    rows = save("a.jsonl", [{"prediction": "Answer: b", "reference": "B"}])
    run("score", rows, "--metric", "choice_accuracy|extract:true", "--report", "a.html")
    assert "Answer: b" in Path("a.html").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_stays_out_of_the_json(rows):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "docscore", "score", rows, "--json"]
    environment = os.environ | {"TERM": "xterm"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"Reading rows.jsonl" in shown.read(4096)
    assert json.loads(done.stdout)["format"] == 1


def test_python_m_docscore_in_an_ascii_terminal(rows):
    def docscore(*arguments):
        command = [sys.executable, "-m", "docscore", *arguments]
        environment = os.environ | {"PYTHONIOENCODING": "ascii"}
        return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)

    done = docscore("score", rows, "--by", "type")
    assert (done.returncode, done.stderr) == (0, "")
    assert "0.4688" in done.stdout
    refused = docscore("score", "無.json")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("command", [[], ["score"], ["compare"]])
def test_help_has_examples(command, run):
    assert "Examples:\n" in run(*command, "--help").stdout


def test_compare_pairs_by_id(rows, save, run):
    better = [row | {"prediction": row["references"][0]} for row in ROWS[::-1]]
    arguments = ("compare", rows, save("better.jsonl", better), "--by", "type")
    scores = run.json(*arguments, "--metric", "anls", "--metric", "cer", "--samples", "out.jsonl")
    anls, cer = scores["scores"].values()
    assert (anls["difference"], anls["p_value"]) == (1.875 / 4 - 1, 0.25)
    assert anls["wins"] == cer["wins"] == {"a": 0, "b": 3, "tie": 1}
    assert anls["by"]["type"]["form"]["difference"] == -0.125
    first = json.loads(Path("out.jsonl").read_text("utf-8").splitlines()[0])
    assert (first["prediction_b"], first["anls_a"], first["anls_b"]) == ("invoices", 0.875, 1)
    assert "-0.5312" in run(*arguments).stdout


def test_a_system_does_not_differ_from_itself(rows, run):
    entry = run.json("compare", rows, rows)["scores"]["anls"]
    assert (entry["difference"], entry["interval"], entry["p_value"]) == (0, [0, 0], 1)


def test_compare_takes_references_from_a_third_file(rows, save, run):
    a, b = save("a.json", {"a": "invoices"}), save("b.json", {"b": "東京", "d": "cat"})
    result = run.json("compare", a, b, "--references", rows, "--missing", "zero")
    assert result["scores"]["anls"]["difference"] == -0.25
    assert (result["a"]["missing"], result["b"]["missing"]) == (3, 2)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (ROWS[:3], "missing 1 id of rows.jsonl: 'd'"),
        ([row | {"references": ["x"]} for row in ROWS], "the references differ"),
        ([{"prediction": "a", "references": ["a"]}] * 4, "never paired by the order"),
    ],
)
def test_compare_refuses_other_samples(other, message, rows, save, run):
    assert message in run.refusal("compare", rows, save("other.jsonl", other))
