"""Zip archives (workbooks and Inspect logs) and Parquet."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection
from typing import IO, Any

from .fields import TEXT_KEYS
from .json_rows import DECODER
from .table import InputError, Table, key

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # Inspect compresses its entries with Zstandard


def read(file: IO[bytes], source: str, wanted: Collection[str]) -> Table:
    try:
        if file.read(4) == b"PAR1":
            return _read_parquet(file, Table(source, wanted, unit="row"))
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            if "header.json" in names or "_journal/start.json" in names:
                return _read_inspect_log(archive, Table(source, wanted, unit="sample"))
            if "xl/workbook.xml" not in names:
                raise InputError(f"{source} is a zip archive, but not .xlsx or an Inspect log")
            # Libraries that write workbooks leave the formulas for a spreadsheet to work out.
            calculated = b'fullCalcOnLoad="1"' not in archive.read("xl/workbook.xml")
        from . import workbook

        return workbook.read(file, source, wanted, calculated=calculated)
    except InputError:
        raise
    except Exception as error:  # zip, XML and Arrow parsers each fail in many ways of their own
        raise InputError(f"{source} is damaged or cut short: {error}") from error


def _read_inspect_log(archive: zipfile.ZipFile, table: Table) -> Table:
    def entry(name: str) -> Any:
        return DECODER.decode(archive.read(name).decode())

    # A sample that was tried again is written twice under one name; the archive gives the later.
    names = dict.fromkeys(archive.namelist())
    table.header = entry("header.json" if "header.json" in names else "_journal/start.json")
    samples = (name for name in names if re.fullmatch(r"samples/.*\.json", name, re.DOTALL))
    for number, name in enumerate(samples, 1):
        table.extend([entry(name)], [number])
    return table


def _read_parquet(file: IO[bytes], table: Table) -> Table:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f"{table.source}: reading Parquet needs pyarrow, which the extra `parquet` installs"
        ) from None

    parquet = pyarrow.parquet.ParquetFile(file)
    # Images are kept as bytes, bare or in a struct, and outweigh everything else.
    table.names = [
        column.name
        for column in parquet.schema_arrow
        if "binary" not in str(column.type) or key(column.name) in TEXT_KEYS
    ]
    table.places.extend(range(1, parquet.metadata.num_rows + 1))
    kept = [name for name in table.names if key(name) in table.wanted]
    for name, column in zip(kept, parquet.read(kept).columns, strict=True):
        table.columns[name] = _as_json_values(column)
    return table


def _as_json_values(column: Any) -> list[Any]:
    """Values as the JSON reader gives them: numbers as text, NaN as None."""
    from pyarrow import types

    if types.is_nested(column.type):
        return list(map(_with_numbers_as_text, column.to_pylist()))
    values: list[Any] = (
        column if types.is_boolean(column.type) else column.cast("large_string")
    ).to_pylist()
    if types.is_floating(column.type):
        return [None if value == "nan" else value for value in values]
    return values


def _with_numbers_as_text(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_numbers_as_text, value))
    if isinstance(value, dict):
        return {name: _with_numbers_as_text(item) for name, item in value.items()}
    return value if value is None or isinstance(value, str | bool) else str(value)
