"""From one or two files to a Dataset."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from . import fields as usual
from . import harness, join, spelled
from .dataset import Dataset
from .read import EncodingError, read
from .table import Forfeit, InputError, Lost, Table, counted, key

_MISSING_ZERO = "--missing zero scores such samples as wrong"


def load(
    predictions: str | os.PathLike[str],
    references: str | os.PathLike[str] | None = None,
    *,
    prediction: str | None = None,
    reference: str | None = None,
    id: str | None = None,
    fields: Iterable[str] = (),
    missing: Literal["error", "zero"] = "error",
    encoding: str | None = None,
    reference_encoding: str | None = None,
) -> Dataset:
    """Read saved predictions and their references, as the command line does.

    Args:
        predictions: A JSON, JSON Lines, CSV, TSV, xlsx, Parquet or Inspect file, a folder of
            .txt or .md pages, or "-" for standard input.
        references: The same for the ground truth, if it is kept apart. Rows are joined by id.
        prediction: The field of the predictions, if it has no usual name. `a.b` reaches
            into an object.
        reference: The field of the references.
        id: The field of the ids.
        fields: Other fields to keep in `Dataset.fields`, from either file.
        missing: Whether a sample without a prediction is an error or is scored as wrong.
        encoding: The encoding of `predictions`, if it is not UTF-8 or UTF-16.
        reference_encoding: The same for `references`.

    Raises:
        ValueError: A file is unreadable or ambiguous. The message names the place and the cause.
    """
    if missing not in ("error", "zero"):
        raise InputError(f"missing must be 'error' or 'zero', not {missing!r}")
    extra = [fields] if isinstance(fields, str) else list(fields)
    named = [name for name in (prediction, reference, id, *extra) if name]
    outer = [name.partition(".")[0] for name in named]
    wanted = frozenset(map(key, (*usual.USUAL, *harness.FIELDS, *named, *outer)))
    with _collector_paused():
        given = truth = _read(predictions, wanted, encoding, "--encoding")
        if references is not None:
            truth = _read(references, wanted, reference_encoding, "--reference-encoding")
        return _Loader(given, truth).assemble(prediction, reference, id, extra, missing == "zero")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching a million of them for some doubles the reading time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _read(
    path: str | os.PathLike[str], wanted: frozenset[str], encoding: str | None, flag: str
) -> Table:
    try:
        table = read(path, wanted, encoding)
    except EncodingError as error:
        raise InputError(
            f"{error}; save it as UTF-8, or name its encoding with {flag} (Windows uses cp1252 "
            "for Western text, cp932 for Japanese and gb18030 for Chinese)"
        ) from error
    if harness.recognise(table) is harness.INSPECT:
        harness.check_inspect_run(table)
    return table


class _Loader:
    """The table of predictions and that of references, which may be one and the same."""

    def __init__(self, given: Table, truth: Table) -> None:
        self.given, self.truth = given, truth
        self.given_by, self.truth_by = harness.recognise(given), harness.recognise(truth)
        #: For each row of the truth, its row among the predictions; None within one file.
        self.rows: list[int | None] | None = None

    def assemble(
        self,
        prediction: str | None,
        reference: str | None,
        id: str | None,
        extra: list[str],
        allow_missing: bool,
    ) -> Dataset:
        given, truth = self.given, self.truth
        predictions, prediction = self._predictions(prediction, reference)
        references = self._references(reference, taken=prediction if given is truth else None)
        ids = self._join(id, allow_missing)
        predictions = self._aligned(predictions)
        absent = self._fill_absent(predictions, allow_missing)
        lists = []
        if self.truth_by is harness.DUDE:
            lists = harness.settle_dude(truth, predictions, references)
        empty = predictions.count("") - len(set(absent).difference(lists))
        blank = [row for row, cell in enumerate(references) if cell == ""] if truth.flat else []

        known = harness.DUDE if self.truth_by is harness.DUDE else self.given_by or self.truth_by
        notes = [f"Recognised {known.name}: its convention is {known.convention}."] if known else []
        notes += dict.fromkeys(given.notes + truth.notes)
        if empty:
            notes.append(f"{counted(empty, 'empty prediction')}, scored as empty text.")
        if blank:
            notes.append(f"{counted(len(blank), 'blank reference')}, taken as empty.")
        return Dataset(
            ids=ids or list(map(str, truth.places)),
            predictions=predictions,
            references=references,
            questions=self._questions(),
            fields={name: self._field(name) for name in extra},
            convention=known.convention if known else None,
            notes=notes,
            _sources=tuple(dict.fromkeys((given.source, truth.source))),
            _place=truth.locator(),
            _has_ids=ids is not None,
            _empty=empty,
            _absent=absent,
            _blank=blank,
            _lists=lists,
        )

    def _predictions(self, name: str | None, reference: str | None) -> tuple[list[Any], str | None]:
        table, known, alone = self.given, self.given_by, self.given is self.truth
        if name is None and known and known.predictions:
            return known.predictions(table), None
        tiers: list[tuple[str, ...]] = [usual.PREDICTIONS]
        if not known and (not alone or reference or table.find(*usual.REFERENCES)):
            tiers.append((*usual.ANSWERS, "text"))
        name = name or usual.choose(table, "prediction", tiers, reference if alone else None)
        if name is None:
            if known:
                advice = f"it is {known.name}, which goes after the file of predictions"
            elif alone and table.find(*usual.ANSWERS, "text"):
                advice = "for predictions with no reference answers, add the ground truth's file"
            else:
                advice = "no field has a usual name" if alone else "their file goes first"
            raise InputError(
                f"{table.source}: cannot tell the predictions: {advice}; or name their field "
                f"with --prediction FIELD ({table.listing()})"
            )
        return _as_text(table.column(name, "--prediction")), name

    def _references(self, name: str | None, taken: str | None) -> list[Any]:
        table, known = self.truth, self.truth_by
        if name is None:
            tiers = [usual.REFERENCES, usual.ANSWERS, usual.VAGUE]
            if known and known.reference:
                tiers = [(known.reference,)]
            name = usual.choose(table, "reference", tiers, taken)
            if name in table.find(*usual.VAGUE) and table.unit != "page":
                table.notes.append(f"Took the field {name!r} as the references.")
        column = _as_text(table.column(name, "--reference")) if name else []
        if table.flat or (known and known.spells_lists):
            column = _with_lists_parsed(table, column, numbers=bool(known and known.spells_lists))
        elif all(isinstance(cell, str) and spelled.opens_list(cell) for cell in column):
            column = _with_lists_parsed(table, column, numbers=False)
        if known and known.spells_lists and all(cell == "None" for cell in column):
            column = []  # Python's spelling of a test split's absent answers
        if not any(column) and not (table.unit == "page" or {} in column):
            raise InputError(
                f"{table.source} has no reference answers, so there is nothing to score against. "
                "A test split keeps its answers back; otherwise give the file of references "
                f"after the predictions, or name their field with --reference FIELD "
                f"({table.listing()})"
            )
        return column

    def _join(self, name: str | None, allow_missing: bool) -> list[str] | None:
        given, truth = self.given, self.truth
        if given is truth:
            return join.own_ids(truth, name or (self.truth_by.id if self.truth_by else None))
        if name:
            own = other = name
        elif (
            self.truth_by is harness.JDOCQA
            and given.has("input_text")
            and not truth.find(*usual.IDS)
        ):
            own, other = "input_text", "question"  # that harness's ids are only row numbers
            given.notes.append("Joined on the text of the question.")
        else:
            own, other = join.id_fields(given, truth)
        given_ids, ids = join.unique_ids(given, own), join.unique_ids(truth, other)
        remedy = None if allow_missing else _MISSING_ZERO
        self.rows = join.pair(given_ids, given.source, ids, truth.source, remedy)
        return ids

    def _aligned(self, column: list[Any]) -> list[Any]:
        """A column of the predictions' table, in the order of the references."""
        if self.rows is None:
            return column.copy()
        return [None if row is None else column[row] for row in self.rows]

    def _fill_absent(self, predictions: list[Any], allow_missing: bool) -> list[int]:
        """Put empty text for each absent prediction. Returns the samples that must be wrong."""
        if set(map(type, predictions)) == {str}:
            return []
        missing = [row for row, value in enumerate(predictions) if value is None]
        if missing and not allow_missing:
            row = missing[0] if self.rows is None else self.rows[missing[0]] or 0
            raise InputError(
                f"{self.given.where(row)}: the prediction is missing or null "
                f"({counted(len(missing), 'sample')} in all); {_MISSING_ZERO}"
            )
        if missing:
            self.given.notes.append(
                f"{counted(len(missing), 'missing prediction')}, scored as wrong."
            )
        absent = [
            row
            for row, value in enumerate(predictions)
            if value is None or isinstance(value, Forfeit)
        ]
        for row in absent:
            predictions[row] = ""
        return absent

    def _field(self, name: str) -> list[Any]:
        if (column := self.truth.get(name)) is not None:
            return column
        if self.given is not self.truth and self.given.get(name) is None:
            raise InputError(
                f"neither file has a field {name!r}; in {self.given.source} "
                f"{self.given.listing()}; in {self.truth.source} {self.truth.listing()}"
            )
        return self._aligned(self.given.column(name))

    def _questions(self) -> list[str] | None:
        for name in usual.QUESTIONS:
            for table in (self.truth, self.given):
                for own in table.find(name):
                    column = table.columns[own]
                    column = column if table is self.truth else self._aligned(column)
                    return list(map(_question, column))
        return None


def _question(value: Any) -> str:
    """The text of a question, which Inspect may keep as a list of chat messages."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_question, value)))
    if isinstance(value, dict):
        return _question(value.get("content") or value.get("text"))
    return value if isinstance(value, str) and not isinstance(value, Lost) else ""


def _as_text(column: list[Any]) -> list[Any]:
    if bool not in set(map(type, column)):
        return column
    return [str(cell).lower() if isinstance(cell, bool) else cell for cell in column]


def _with_lists_parsed(table: Table, column: list[Any], *, numbers: bool) -> list[Any]:
    lists = [
        spelled.parse(cell, numbers=numbers) if isinstance(cell, str) else None for cell in column
    ]
    for row, (cell, items) in enumerate(zip(column, lists, strict=True)):
        if items is None and isinstance(cell, str) and spelled.opens_list(cell):
            raise InputError(
                f"{table.where(row)}: the references {cell[:60]!r} open a list that cannot be "
                'read; write it as ["one", "another"]'
            )
    return [cell if items is None else items for cell, items in zip(column, lists, strict=True)]
