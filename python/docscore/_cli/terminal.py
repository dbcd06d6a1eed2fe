"""Tables, notes and progress in the terminal. Text from files never acts as a control code."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

# Control codes, line separators, marks that reorder the rest of a line, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, width: int) -> str:
    """The text on one line of at most `width` columns."""
    from rich.cells import cell_len, set_cell_size

    text = printable(text[: 4 * width])
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = ()
) -> None:
    """Print aligned columns; those numbered in `right` hold numbers."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for at, title in enumerate(header):
        table.add_column(Text(printable(title)), justify="right" if at in right else "left")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # Never squeezed to the window: a number cut short would mislead.
    console = Console(width=1 << 20, color_system=None)
    with console.capture() as capture:
        console.print(table)
    titles, *lines = map(str.rstrip, capture.get().splitlines())
    click.secho(titles, bold=True)
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def print_notes(notes: Sequence[str]) -> None:
    if notes:
        click.echo("\n" + "\n".join(map(printable, notes)))


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show the work in hand on standard error, if that is a terminal. Yields `advance(steps)`."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns: list[bars.ProgressColumn] = [
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
    ]
    if total is not None:
        columns += [bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn()]
    else:
        columns += [bars.TimeElapsedColumn()]
    display = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    with display:
        task = display.add_task(printable(description), total=total)
        yield lambda steps: display.advance(task, steps)
