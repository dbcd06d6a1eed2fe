"""Ids: which field holds them, that they are unique, and the rows that they pair."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from . import fields
from .table import InputError, Table, counted, first_few


def own_ids(table: Table, name: str | None) -> list[str] | None:
    """The ids of a file that is scored on its own, if it has any."""
    names = [name] if name else table.find(*fields.IDS)
    refusals = []
    for candidate in names or table.find(*fields.LOOSE_IDS):
        try:
            return unique_ids(table, candidate)
        except InputError as refusal:
            refusals.append(refusal)
    if names:
        raise refusals[0]
    return None


def id_fields(first: Table, second: Table) -> tuple[str, str]:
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


def unique_ids(table: Table, name: str) -> list[str]:
    column = table.column(name, "--id")
    try:
        ids = list(map(str.strip, column))
    except TypeError:
        ids = list(map(_as_id, column))
    distinct = set(ids)
    if "" in distinct:
        raise InputError(f"{table.where(ids.index(''))}: no id in the field {name!r}")
    if len(distinct) < len(ids):
        repeated = [each for each, count in Counter(ids).items() if count > 1]
        again = ids.index(repeated[0], ids.index(repeated[0]) + 1)
        raise InputError(
            f"{table.where(again)}: {counted(len(repeated), 'duplicate id')} in the field "
            f"{name!r}: {first_few(repeated)}; remove the repeats, or name another field with --id"
        )
    return ids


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
