"""`docscore table`."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from .._files import InputError, runs
from .._files.table import uncompressed
from .._statistics.leaderboard import Leaderboard, Scored, cells_of
from .._statistics.results import results
from . import entries, table_formats, writers
from .inputs import Source, benchmark_option, by_option, metric_options, reading_options
from .output import DESTINATION, check_destinations, json_option
from .terminal import printable, progress


@click.command(
    "table",
    epilog="""\b
Examples:
  docscore table logs/qwen logs/llama --format latex
  docscore table Ours=new.jsonl Baseline=old.jsonl --by type --report board.html
  docscore table tesseract/ model/ --references truth/ --metric cer""",
)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)
@click.option("--references", type=click.Path(), help="The ground truth, if it is kept apart.")
@benchmark_option
@metric_options
@by_option
@reading_options
@click.option(
    "--format",
    "style",
    type=click.Choice(list(table_formats.FORMATS)),
    default="terminal",
    show_default=True,
    help="How the table is printed.",
)
@json_option
@click.option("--report", type=DESTINATION, help="Write a web page with a plot of the intervals.")
def command(
    systems: tuple[str, ...],
    references: str | None,
    benchmark: str | None,
    metrics: tuple[str, ...],
    convention: str | None,
    by: tuple[str, ...],
    reading: dict[str, Any],
    style: str,
    as_json: bool,
    report: Path | None,
) -> None:
    """Show systems by benchmarks, and mark the best.

    A SYSTEM is a file as for `docscore score`, or a folder with a file for each benchmark, as
    lmms-eval and VLMEvalKit write them. NAME=PATH names it, and may be repeated for one name.
    """
    if convention == "all":
        raise click.UsageError("--convention all is for docscore score.")
    if as_json and style != "terminal":
        raise click.UsageError("Give --json or --format, not both.")
    files, notes = _files(_named(systems), has_references=references is not None)
    check_destinations(
        [report] if report else [], [path for own in files.values() for path in own.values()]
    )
    scored, errors = [], []
    for system, own in files.items():
        for task, path in own.items():
            try:
                # Each benchmark has fields of its own.
                data = Source(path, references, reading).load(optional=by, benchmark=benchmark)
                fields = [field for field in by if field in data.fields]
                lacking = (field for field in by if field not in fields)
                data.notes.extend(f"There is no field {field!r} for --by." for field in lacking)
                with progress(f"Scoring {path}"):
                    found = results(data, metrics, convention, benchmark, fields)
            except InputError as error:
                errors.append({"system": system, "file": path, "cause": str(error)})
                notes.append(f"Could not score {path} of {system}: {error}")
            else:
                cells = cells_of(data, found, fields)
                scored.append(Scored(system, task, data.benchmark, cells, data.notes))
    if not scored:
        raise InputError("; ".join(error["cause"] for error in errors))

    board = Leaderboard(list(files), scored)
    board.notes[:0] = notes
    document = board.as_json() | {"errors": errors, "notes": board.notes + board.file_notes}
    if report:
        from .._report.leaderboard import render

        with writers.replacing(report) as file:
            file.write(render(document))
    if as_json:
        entries.print_document(**document)
    else:
        for note in table_formats.FORMATS[style](board):
            click.echo(printable(note), err=True)


def _named(systems: Sequence[str]) -> list[tuple[str, str]]:
    """Each system's name and path. Failing a name, it takes its file's, if that is its own."""

    def usual(path: str) -> str:
        return Path(os.path.abspath(path)).name if os.path.isdir(path) else uncompressed(path).stem

    pairs = [
        ("", given) if "=" not in given or os.path.exists(given) else given.split("=", 1)
        for given in systems
    ]
    names = [name or usual(path) for name, path in pairs]
    for _, path in pairs:
        if not os.path.exists(path):
            raise InputError(f"{path}: there is no such file or folder")
    return [
        (own if name or names.count(own) == 1 else os.path.normpath(path), path)
        for own, (name, path) in zip(names, pairs, strict=True)
    ]


def _files(
    systems: Sequence[tuple[str, str]], *, has_references: bool
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """For each system its files by task, and notes on those that are left out."""
    files: dict[str, dict[str, str]] = defaultdict(dict)
    notes: list[str] = []
    names = [name for name, _ in systems]
    for name, path in systems:
        run = runs.find(path, has_references=has_references)
        notes += [f"{name}: {note}" for note in run.notes]
        for task, file in run.files.items():
            task = task or (runs.task_of(Path(file)) if len(set(names)) < len(names) else "")
            if task in files[name]:
                raise InputError(
                    f"{name} has two files for one task: {files[name][task]} and {file}"
                )
            files[name][task] = file
    return files, notes
