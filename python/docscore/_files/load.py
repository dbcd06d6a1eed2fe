"""From one or two files to Samples: format, layout, roles, join."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._engine.cells import Column, as_list, types_of
from .._engine.page import LEVELS, Level
from .._native import Cells
from . import fields as usual
from . import layouts, recorded, roles
from .formats import frames
from .formats.read import read
from .join import Join
from .layouts.annotations import DUDE
from .layouts.layout import Recognised
from .samples import Samples
from .table import NO_ANSWER, InputError, Table, counted, key

_MISSING_ZERO = "--missing zero scores such samples as wrong"


def read_samples(
    predictions: Any,
    references: Any,
    *,
    prediction: str | None,
    reference: str | None,
    id: str | None,
    fields: Sequence[str],
    missing: str,
    encoding: str | None,
    reference_encoding: str | None,
    split: str | None,
    level: Level | None,
    extras: Sequence[str],
    optional: Sequence[str] = (),
) -> Samples:
    """Takes the arguments of `docscore.load`.

    Where the files have them, `extras` are kept for a benchmark, and `optional` join the `fields`.
    """
    if missing not in ("error", "zero"):
        raise InputError(f"missing must be 'error' or 'zero', not {missing!r}")
    if level is not None and level not in LEVELS:
        raise InputError(f"level must be one of {', '.join(LEVELS)}, not {level!r}")
    named = [name for name in (prediction, reference, id, *fields, *optional, *extras) if name]
    outer = [name.partition(".")[0] for name in named]
    # A field called image holds a file's name, which may serve as an id, or else the whole image.
    common = [name for name in usual.USUAL if not (id and name == "image")]
    wanted = frozenset(map(key, (*common, *layouts.FIELDS, *recorded.USUAL, *named, *outer)))
    alone, remedy = references is None, _MISSING_ZERO if missing == "error" else None

    def opened(path: Any, encoding: str | None, flag: str, name: str) -> Recognised:
        if not isinstance(path, str | os.PathLike):
            if not (table := frames.read(path, name, wanted)):
                raise InputError(f"{name} holds no samples")
            return layouts.recognise(table)
        return layouts.recognise(read(path, wanted, encoding, flag, split, level, _recorded_fields))

    given = truth = opened(
        predictions, encoding, "--encoding", "the data" if alone else "the predictions' data"
    )
    if references is not None:
        truth = opened(
            references, reference_encoding, "--reference-encoding", "the references' data"
        )
        is_same = _are_same(predictions, references)
        if reference is None and not is_same and roles.holds_predictions(*truth):
            truth.table.notes.append(holds_predictions(truth.table.source))
    if split is not None and not (given.table.is_split or truth.table.is_split):
        raise InputError(f"{given.table.source} has no list or sheet called {split!r} for --split")
    replies, taken = roles.predictions(*given, prediction, reference, alone=alone)
    truths = roles.references(*truth, reference, taken=taken if alone else None)
    if references is not None and is_same and replies == truths:
        truth.table.notes.append(f"{truth.table.source} is scored against itself.")
    joined = Join(given, truth, id, remedy)

    replies, absent = _filled(joined.aligned(replies), joined, remedy)
    questions = roles.questions(truth.table)
    if questions is None and (asked := roles.questions(given.table)):
        questions = [question or "" for question in joined.aligned(asked)]
    kept = {name: joined.column(name) for name in (*fields, *filter(joined.has, optional))}
    layout = truth.layout if truth.layout is DUDE else given.layout or truth.layout
    tasks = [file.layout.task(file.table) for file in (truth, given) if file.layout]
    own = {
        name: joined.aligned(cells)
        for name, cells in _columns(given.table, [*extras, *given.table.slices]).items()
    }
    scores = {name: joined.aligned(cells) for name, cells in recorded.columns(given).items()}
    return Samples(
        ids=joined.ids or Cells.from_numbers(np.asarray(truth.table.places)),
        predictions=replies,
        references=truths,
        questions=questions,
        fields=kept,
        convention=layout.convention if layout else None,
        notes=list(dict.fromkeys(given.table.notes + truth.table.notes)),
        layout=layout.name if layout else None,
        from_harness=bool(layout and layout.predictions),
        tasks=list(filter(None, tasks)),
        extras=own if alone else own | _columns(truth.table, extras),
        given_extras=own,
        slices=given.table.slices,
        recorded=scores,
        sources=tuple(dict.fromkeys((given.table.source, truth.table.source))),
        place=truth.table.locator(),
        has_ids=joined.ids is not None,
        absent=absent,
        blank=[row for row, cell in enumerate(truths) if cell == ""] if truth.table.flat else [],
    )


def _are_same(first: Any, second: Any) -> bool:
    if all(isinstance(path, str | os.PathLike) and path != "-" for path in (first, second)):
        return os.path.samefile(first, second)
    return first is second


def holds_predictions(source: str) -> str:
    return (
        f"{source} holds predictions too, but was taken as the ground truth. "
        "To set two systems side by side, use docscore compare."
    )


def _recorded_fields(table: Table) -> list[str]:
    return recorded.names(Recognised(table, layouts.layout_of(table)))


def _columns(table: Table, names: Sequence[str]) -> dict[str, Column]:
    return {name: table.columns[own] for name in names for own in table.find(name)}


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching a million of them for some doubles the reading time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _filled(column: Column, joined: Join, remedy: str | None) -> tuple[Column, list[int]]:
    """Empty text for each absent prediction, and their rows. With a `remedy`, none may be null."""
    if types_of(column) == {str}:
        return column, []
    predictions = as_list(column)
    absent = [at for at, value in enumerate(predictions) if value is None or value is NO_ANSWER]
    missing, given = [at for at in absent if predictions[at] is None], joined.given
    if missing and remedy:
        row = joined.aligned(list(range(len(given))))[missing[0]]
        raise InputError(
            f"{given.where(row)}: the prediction is missing or null "
            f"({counted(len(missing), 'sample')} in all); {remedy}"
        )
    if missing:
        given.notes.append(f"{counted(len(missing), 'missing prediction')}, scored as wrong.")
    for at in absent:
        predictions[at] = ""
    return predictions, absent
