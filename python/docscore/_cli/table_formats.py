"""A leaderboard as text. Each printer returns the notes that its format has no place for."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import click

from .._statistics.entries import Entry, has_interval
from .._statistics.leaderboard import Column, Leaderboard, Mark
from .terminal import print_notes, print_table, printable
from .writers import spreadsheet_cell

_MEANINGS: dict[Mark, str] = {
    "best": "the best",
    "tied": "not told from the best by a paired test (Holm, 5%)",
    "unranked": "not ranked",
}
_LATEX = {
    **{character: f"\\{character}" for character in "{}$&#_%"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    "-": "-{}",  # two would become a dash
}


def _shown_entry(system: str, column: Column) -> Entry | None:
    """None for a missing cell: the system has no file, or the metric left out every sample."""
    cell = column.cells.get(system)
    return cell.entry if cell and cell.entry["n"] else None


def _rows(
    board: Leaderboard, escape: Callable[[str], str], marks: Mapping[Mark, str], interval: str
) -> Iterator[list[str]]:
    """`marks` and `interval` are templates, for a value and for two bounds."""

    def cell(system: str, column: Column) -> str:
        if not (entry := _shown_entry(system, column)):
            return "missing"
        value, *bounds = (f"{100 * each:.1f}" for each in (entry["value"], *entry["interval"]))
        marked = marks[column.marks[system]] % value if system in column.marks else value
        return marked + (interval % tuple(bounds) if has_interval(entry) else "")

    for system in board.systems:
        yield [escape(system), *(cell(system, column) for column in board.columns.values())]


def _legend(board: Leaderboard, signs: Mapping[Mark, str]) -> str:
    used = {mark for column in board.columns.values() for mark in column.marks.values()}
    marks = "".join(
        f" {signs[mark]}: {meaning}." for mark, meaning in _MEANINGS.items() if mark in used
    )
    return f"Percentages, with 95% intervals.{marks}"


def _signatures(board: Leaderboard) -> list[str]:
    wholes = ((name, column) for name, column in board.columns.items() if not column.part)
    return [
        f"Signature of {name}: {signature}"
        for name, column in wholes
        for signature in dict.fromkeys(cell.score.signature for cell in column.cells.values())
    ]


def _titles(board: Leaderboard) -> Iterator[str]:
    yield "system"
    for name, column in board.columns.items():
        metric = f" ({column.metric})" * column.hides_metric
        yield name + metric + " ↓" * (not column.definition.higher_is_better)


def _terminal(board: Leaderboard) -> Sequence[str]:
    signs: dict[Mark, str] = {"best": "*", "tied": "†", "unranked": "‡"}
    rows = _rows(board, str, {mark: f"{sign}%s" for mark, sign in signs.items()}, " (%s–%s)")
    print_table([*_titles(board)], rows, right=range(1, len(board.columns) + 1))
    print_notes([_legend(board, signs), *board.notes])
    print_notes(_signatures(board))
    print_notes(board.file_notes)
    return []


def _markdown(board: Leaderboard) -> Sequence[str]:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", printable(text))

    marks: dict[Mark, str] = {"best": "**%s**", "tied": "%s†", "unranked": "%s‡"}
    rule = ["---", *["--:"] * len(board.columns)]
    for row in (map(escape, _titles(board)), rule, *_rows(board, escape, marks, " (%s–%s)")):
        click.echo(f"| {' | '.join(row)} |")
    for note in (_legend(board, {"best": "Bold", "tied": "†", "unranked": "‡"}), *board.notes):
        click.echo(f"\n{escape(note)}")
    return [*_signatures(board), *board.file_notes]


def _latex(board: Leaderboard) -> Sequence[str]:
    def escape(text: str) -> str:
        # The braces keep a leading [ or * from the \\ that ends the row above.
        escaped = "".join(_LATEX.get(character, character) for character in printable(text))
        return f"{{{escaped}}}" if escaped.startswith(("[", "*")) else escaped

    marks: dict[Mark, str] = {
        "best": r"\textbf{%s}",
        "tied": r"%s$^\dagger$",
        "unranked": r"%s$^\ddagger$",
    }
    names, metrics = ["System"], [""]
    for name, column in board.columns.items():
        names.append(escape(name) + r" $\downarrow$" * (not column.definition.higher_is_better))
        metrics.append(escape(column.metric) * column.hides_metric)

    def lines(*rows: Sequence[str]) -> list[str]:
        return [rf"{' & '.join(row)} \\" for row in rows if any(row)]

    legend = _legend(board, {"best": "Bold", "tied": "Dagger", "unranked": "Double dagger"})
    for line in (
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{l{'r' * len(board.columns)}}}",
        r"\toprule",
        *lines(names, metrics),
        r"\midrule",
        *lines(*_rows(board, escape, marks, r" {\scriptsize (%s--%s)}")),
        r"\bottomrule",
        r"\end{tabular}",
        *(f"% {printable(note)}" for note in (legend, *_signatures(board))),
    ):
        click.echo(line)
    return [*board.notes, *board.file_notes]


def _csv(board: Leaderboard) -> Sequence[str]:
    def cells(system: str, column: Column) -> list[object]:
        if not (entry := _shown_entry(system, column)):
            return [None, None, None, "missing"]
        bounds = [100 * end if has_interval(entry) else None for end in entry["interval"]]
        return [100 * entry["value"], *bounds, column.marks.get(system)]

    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    titles = (name + end for name in board.columns for end in ("", " low", " high", " mark"))
    writer.writerow(spreadsheet_cell(printable(title)) for title in ("system", *titles))
    for system in board.systems:
        row = (cell for column in board.columns.values() for cell in cells(system, column))
        writer.writerow([spreadsheet_cell(printable(system)), *row])
    click.echo(text.getvalue(), nl=False)
    return [*board.notes, *_signatures(board), *board.file_notes]


FORMATS: dict[str, Callable[[Leaderboard], Sequence[str]]] = {
    "terminal": _terminal,
    "markdown": _markdown,
    "latex": _latex,
    "csv": _csv,
}
