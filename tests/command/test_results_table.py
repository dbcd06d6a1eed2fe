"""`docscore table`."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest
from fences import ROOT

RUNS = [ROOT / "examples" / "runs" / name for name in ("small", "medium", "large")]
NAMES = [
    "[1] a_b & 50% #{x}$^~\\<|>--",
    "=cmd()",
    "<img src=x onerror=alert(1)>",
    "*b*\x1b[31m",
    "7",
]


def rows(right, count=40, **fields):
    return [
        {
            "id": at,
            "prediction": f"answer {at}" * (at in right),
            "reference": f"answer {at}",
            **fields,
        }
        for at in range(count)
    ]


def log(right):
    return [
        {"doc_id": row["id"], "target": row["reference"], "filtered_resps": [row["prediction"]]}
        for row in rows(right)
    ]


@pytest.fixture
def named(save):
    """Systems with names that mean something in each format."""
    path = save("a.jsonl", rows(range(20), kind=NAMES[0]))
    return [f"{name}={path}" for name in NAMES if "=" not in name] + [
        save(f"{name}.jsonl", rows(range(20), kind=NAMES[0])) for name in NAMES if "=" in name
    ]


def test_each_cell_is_what_score_gives(run):
    table = run.json("table", *RUNS)["table"]
    assert list(table) == ["small", "medium", "large"]
    for folder in RUNS:
        files = {file.stem.split("_")[1]: file for file in folder.iterdir()}
        firsts = {
            name: next(iter(run.json("score", file)["scores"].values()))
            for name, file in files.items()
        }
        assert table[folder.name] == firsts


def test_each_cell_of_the_real_files_is_what_score_gives(run, shared):
    real = [*(shared / "real").glob("*.jsonl"), *(shared / "benchmarks").glob("*[cC]hart*")]
    assert len(real) > 10
    for file in real:
        scores = run.json("score", file)["scores"]
        found = run.json("table", f"A={file}")
        for name, column in found["columns"].items():
            assert found["table"]["A"][name] == scores[column["metric"]], file


def test_the_best_and_those_not_told_from_it_are_marked(run, save):
    rights = {
        "a": range(40),
        "same": range(40),
        "near": range(38),
        "edge": range(34),
        "far": range(9),
    }
    files = [save(f"{name}.jsonl", rows(right)) for name, right in rights.items()]
    column = run.json("table", *files)["columns"]["anls"]
    # Alone, six losses of six give p = 1/32. Among four systems that is no longer enough.
    assert column["marks"] == {"a": "best", "same": "best", "near": "tied", "edge": "tied"}
    assert column["p_values"]["edge"] == 3 / 32
    assert run.json("table", files[0], files[3])["columns"]["anls"]["marks"] == {"a": "best"}


def test_the_lowest_error_rate_is_the_best(run, save):
    for name, text in {"good": "a page", "bad": "a cage", "truth": "a page"}.items():
        save(f"{name}/1.txt", text)
    found = run.json("table", "bad", "good", "--references", "truth")
    assert found["columns"]["cer"]["marks"] == {"good": "best", "bad": "tied"}


def test_systems_on_other_samples_or_signatures_are_not_ranked(run, save):
    alike = save("a.jsonl", rows(range(30))), save("b.jsonl", rows(range(9))[::-1])
    other_truth = rows(range(40))
    other_truth[0]["reference"] = "other"
    for odd, cause in [
        (rows(range(39), count=39), "ids or references differ (n: a 40, b 40, c 39)"),
        (other_truth, "ids or references differ"),
        (log(range(40)), "signatures differ"),
    ]:
        found = run.json("table", *alike, save("c.jsonl", odd))
        assert found["columns"]["anls"]["marks"] == {"a": "best", "c": "unranked"}
        assert cause in found["notes"][0]
    assert "‡" not in run("table", *alike, "c.jsonl", "--convention", "rrc").stdout
    for style in ("terminal", "markdown", "latex", "csv"):
        assert "did not rank a, c" in run("table", alike[0], "c.jsonl", "--format", style).output


def test_a_missing_cell_and_a_broken_file_are_shown(run, save):
    save("a/samples_docvqa_val.jsonl", log(range(9)))
    save("a/samples_chartqa.jsonl", log(range(9)))
    save("b/samples_docvqa_val.jsonl", log(range(30)))
    save("b/samples_chartqa.jsonl", '{"doc_id": 0, "target": "a", "filtered_resps": ["a"]}\n{"doc')
    found = run.json("table", "a", "b")
    assert found["table"]["b"]["chartqa"] is None
    [error] = found["errors"]
    assert (error["system"], "line 2" in error["cause"]) == ("b", True)
    assert "missing" in run("table", "a", "b").stdout.splitlines()[2]
    assert "line 2" in run.refusal("table", "b/samples_chartqa.jsonl")
    assert "no such file" in run.refusal("table", "a", "c")


def test_the_folders_of_harnesses_are_read_without_their_totals(run, save):
    save("logs/org__model/20260101_000000_samples_docvqa_val.jsonl", log(range(4)))
    save("logs/org__model/20260202_000000_samples_docvqa_val.jsonl", log(range(20)))
    save("logs/org__model/20260202_000000_samples_own_task.jsonl", log(range(10)))
    save("logs/org__model/20260202_000000_results.json", {"results": {}, "n-samples": {}})
    save("logs/submissions/docvqa_val.json", [{"questionId": 1, "answer": "a"}])
    sheet = "index\tquestion\tanswer\tprediction\n0\tq\t['a']\ta\n1\tq\t['b']\tx\n"
    for name in ("DocVQA_VAL", "DocVQA_VAL_acc", "DocVQA_VAL_results", "own_task"):
        save(f"Model/Model_{name}.tsv", sheet)
    found = run.json("table", "logs", "Model")
    values = {
        s: {c: entry["value"] for c, entry in row.items()} for s, row in found["table"].items()
    }
    assert values == {
        "logs": {"docvqa": 0.5, "own_task": 0.25},
        "Model": {"docvqa": 0.5, "own_task": 0.5},
    }
    assert not found["errors"]
    assert "and not 20260101_000000_samples_docvqa_val.jsonl" in " ".join(found["notes"])


def test_two_splits_of_one_benchmark_keep_their_own_columns(run, save):
    files = [save(f"samples_{task}.jsonl", log(range(9))) for task in ("docvqa_val", "docvqa_lite")]
    found = run.json("table", *(f"A={file}" for file in files))
    assert list(found["table"]["A"]) == ["docvqa_val", "docvqa_lite"]


def test_by_spreads_slices_across_columns(run, save):
    kinds = [row | {"kind": "form" if row["id"] < 20 else "web"} for row in rows(range(20))]
    found = run.json("table", save("a.jsonl", kinds), save("b.jsonl", rows(())), "--by", "kind")
    values = {name: entry["value"] for name, entry in found["table"]["a"].items()}
    assert values == {"anls": 0.5, "anls/kind=form": 1, "anls/kind=web": 0}
    assert "b: There is no field 'kind' for --by." in found["notes"]


def test_a_field_that_cannot_be_read_is_not_called_absent(run, save):
    twice = [row | {"Kind": "form", "KIND": "web"} for row in rows(range(20))]
    found = run.json("table", save("a.jsonl", twice), save("b.jsonl", rows(())), "--by", "kind")
    [error] = found["errors"]
    assert error["system"] == "a"
    assert "'kind' could be any of 'Kind', 'KIND'" in error["cause"]


def test_the_report_never_replaces_an_input(run, save):
    path = save("a/one.jsonl", rows(range(9)))
    assert "will not overwrite" in run.refusal("table", "a", "--report", path)


def test_names_stay_text(run, named):
    assert "\x1b" not in run("table", *named).stdout
    markdown = run("table", *named, "--format", "markdown").stdout
    assert "| \\<img src=x onerror=alert(1)\\> |" in markdown
    assert {
        line.replace("\\\\", "").replace("\\|", "").count("|") for line in markdown.splitlines()[:7]
    } == {3}
    table = list(csv.reader(io.StringIO(run("table", *named, "--format", "csv").stdout)))
    assert table[0] == ["system", "anls", "anls low", "anls high", "anls mark"]
    assert ["'=cmd()", "50.0"] in [row[:2] for row in table]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_compiles(run, named):
    tables = [
        run("table", *each, "--format", "latex").stdout
        for each in (RUNS, [*named, "--by", "kind", "--metric", "cer"])
    ]
    head = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
    Path("paper.tex").write_text(head + "\n".join(tables) + "\\end{document}", encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert tables[0].count(r"\textbf") >= 3


def test_the_leaderboard_plots_each_column_in_order(report, run):
    page, table = report("table", *RUNS), run.json("table", *RUNS)["table"]
    assert page.locator("#board tr").count() == 4
    for at, name in enumerate(table["small"]):
        plot = page.locator("#plots section").nth(at)
        order = sorted(table, key=lambda system: -table[system][name]["value"])
        assert plot.locator("bdi").all_inner_texts() == order
        lefts = [point.bounding_box()["x"] for point in plot.locator(".point").all()]
        assert lefts == sorted(lefts, reverse=True)
    page.set_viewport_size({"width": 420, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 420


def test_the_leaderboard_keeps_names_as_text(report, named):
    assert set(report("table", *named).locator("#board bdi").all_text_contents()) == set(NAMES)
