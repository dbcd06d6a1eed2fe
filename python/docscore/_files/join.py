"""Ids: which field holds them, that they are unique, and the rows that they pair."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._engine.cells import Column, picked
from .._native import Cells
from . import fields, roles
from .formats.folder import without_tags
from .layouts.layout import Recognised
from .table import InputError, Table, counted, first_few


class Join:
    """Rows of predictions, put in the order of the references' rows. One table may hold both."""

    def __init__(
        self, given: Recognised, truth: Recognised, id: str | None, remedy: str | None
    ) -> None:
        first, second = self.given, self._truth = given.table, truth.table
        self.ids: Sequence[str] | None
        self._rows: Any = None
        if first is second:
            named = id or (given.layout.id if given.layout else None)
            self.ids = None if named is False else _own_ids(first, named)
        else:
            known = given.layout.joins_on(first, second) if given.layout and not id else None
            own, other = known or ((id, id) if id else _id_fields(first, second))
            given_ids, self.ids = _unique_ids(first, own), _unique_ids(second, other)
            if first.unit == "page":
                given_ids = _as_named_in(given_ids, self.ids)
            if given_ids != self.ids:
                self._rows = _permutation(given_ids, self.ids)
                if self._rows is None:
                    rows = pair(given_ids, first.source, self.ids, second.source, remedy)
                    self._rows = np.array([-1 if row is None else row for row in rows], np.intp)

    def aligned(self, column: Column) -> Column:
        """A column of the predictions' table, with None for a sample that it lacks."""
        return column if self._rows is None else picked(column, self._rows)

    def has(self, name: str) -> bool:
        return self._truth.get(name) is not None or self.given.get(name) is not None

    def column(self, name: str) -> Column:
        """A column of the references' table, or else of the predictions'."""
        given, truth = self.given, self._truth
        if (column := truth.get(name)) is not None:
            for own in given.find(name) if given is not truth else ():
                pairs = zip(self.aligned(given.columns[own]), column, strict=True)
                if any(other not in (None, value) for other, value in pairs):
                    truth.notes.append(
                        f"The files differ in {name!r}; took that of {truth.source}."
                    )
            return column
        if given is not truth and not self.has(name):
            raise InputError(
                f"neither file has a field {name!r}; in {given.source} {given.listing()}; "
                f"in {truth.source} {truth.listing()}"
            )
        return self.aligned(given.column(name))


def _permutation(ids: Sequence[str], wanted: Sequence[str]) -> Any:
    """Each wanted id's row, if two files have the same ids. Sorting hashes makes no objects."""
    if not (isinstance(ids, Cells) and isinstance(wanted, Cells) and len(ids) == len(wanted)):
        return None
    own, other = ids.id_hashes(), wanted.id_hashes()
    if own is None or other is None:
        return None
    rows = np.empty(len(ids), np.intp)
    rows[np.argsort(other)] = np.argsort(own)
    return rows if ids.take(rows) == wanted else None


def _as_named_in(pages: Sequence[str], ids: Sequence[str]) -> list[str]:
    """An engine may add a tag to a page's name, as in `a.tess`, or leave out its `.pdf`."""
    known = {name.replace(".pdf", ""): name for name in ids} | {name: name for name in ids}
    taken, names = set(pages), []
    for page in pages:
        name = known.get(without_tags(page, known) or "", page)
        names.append(page if name in taken else name)
        taken.add(name)
    return names


def _own_ids(table: Table, name: str | None) -> Sequence[str] | None:
    """The ids of a file that is scored on its own, if it has any."""
    names = [name] if name else table.find(*fields.IDS)
    refusals = []
    for candidate in names or table.find(*fields.LOOSE_IDS):
        try:
            return _unique_ids(table, candidate)
        except InputError as refusal:
            refusals.append(refusal)
    if names and (name or not _are_distinct_questions(table, names[0])):
        raise refusals[0]
    if names:
        table.notes.append(f"{names[0]!r} repeats for different questions: read the file by row.")
    return None


def _are_distinct_questions(table: Table, name: str) -> bool:
    """Whether every row has an id, and those that share one ask different things."""
    ids, asked = list(map(_as_id, table.column(name))), roles.questions(table)
    return all(ids) and asked is not None and len(set(zip(ids, asked, strict=True))) == len(ids)


def _id_fields(first: Table, second: Table) -> tuple[str, str]:
    """The fields on which two files join: one that both have, else each file's own."""
    usual = fields.IDS + fields.LOOSE_IDS
    for table in (first, second):
        if not table.find(*usual):
            raise InputError(
                f"{table.source} has no id field, and files are never paired by the order of "
                f"their rows; name one with --id FIELD ({table.listing()})"
            )
    for name in fields.IDS:
        if first.has(name) and second.has(name):
            return name, name
    if not (first.find(*fields.IDS) and second.find(*fields.IDS)):
        for name in fields.LOOSE_IDS:
            if first.has(name) and second.has(name):
                return name, name
    own, other = first.find(*usual)[0], second.find(*usual)[0]
    first.notes.append(f"Joined {own!r} of {first.source} to {other!r} of {second.source}.")
    return own, other


def _unique_ids(table: Table, name: str) -> Sequence[str]:
    column = table.column(name, "--id")
    if isinstance(column, Cells) and (hashes := column.id_hashes()) is not None and _differ(hashes):
        return column
    try:
        ids = list(map(str.strip, column))
    except TypeError:
        ids = list(map(_as_id, column))
    if not all(ids):
        raise InputError(f"{table.where(ids.index(''))}: no id in the field {name!r}")
    if repeated := _repeated(ids):
        again = ids.index(repeated[0], ids.index(repeated[0]) + 1)
        raise InputError(
            f"{table.where(again)}: {counted(len(repeated), 'duplicate id')} in the field "
            f"{name!r}: {first_few(repeated)}; remove the repeats, or name another field with --id"
        )
    return ids


def _repeated(ids: list[str]) -> list[str]:
    if _differ(np.fromiter(map(hash, ids), np.int64, len(ids))):
        return []
    return [name for name, count in Counter(ids).items() if count > 1]


def _differ(hashes: Any) -> bool:
    # Sorting a million hashes is several times as fast as making a set.
    hashes.sort()
    return bool((hashes[1:] != hashes[:-1]).all())


def _as_id(value: Any) -> str:
    if isinstance(value, list):  # JDocQA's 4-656-1-4 is a list of numbers on Hugging Face
        return "-".join(map(_as_id, value))
    return value.strip() if isinstance(value, str) else ""


def pair(
    ids: Sequence[str], source: str, wanted: Sequence[str], wanted_source: str, remedy: str | None
) -> list[int | None]:
    """For each wanted id, its row among `ids`. With a `remedy` to suggest, each must have one."""
    position = {name: row for row, name in enumerate(ids)}
    rows = [position.pop(name, None) for name in wanted]
    missing = [name for name, row in zip(wanted, rows, strict=True) if row is None]
    lacks = f"is missing {counted(len(missing), 'id')} of {wanted_source}: {first_few(missing)}"
    if position:
        raise InputError(
            f"{source} has {counted(len(position), 'surplus id')} not in {wanted_source}: "
            f"{first_few(position)}{f'; and it {lacks}' if missing else ''}"
        )
    if missing and remedy:
        raise InputError(f"{source} {lacks}; {remedy}")
    return rows
