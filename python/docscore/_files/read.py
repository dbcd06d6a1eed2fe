"""Open a path and hand it to the reader that its content calls for."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from . import grid, json_rows, pages
from .table import InputError, Table

_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an .xls or password-protected workbook; save it as .xlsx",
    b"\x1f\x8b": "compressed with gzip; pipe it in: gzip -dc FILE | docscore score -",
    b"%PDF-": "a PDF, not a table or a page of text",
}


class EncodingError(InputError):
    """A file is not text in the encoding that it was read in."""


def read(path: str | os.PathLike[str], wanted: Collection[str], encoding: str | None) -> Table:
    """Read a file, a folder of pages, or standard input for `-`."""
    source = "standard input" if path == "-" else os.fspath(path)
    try:
        if path == "-":
            table = _read_file(io.BytesIO(sys.stdin.buffer.read()), source, wanted, encoding)
        elif os.path.isdir(path):
            table = pages.read_folder(Path(path), lambda page: _read_page(page, encoding))
        else:
            with open(path, "rb") as file:
                seekable = file if file.seekable() else io.BytesIO(file.read())
                table = _read_file(seekable, source, wanted, encoding)
    except OSError as error:
        raise InputError(f"{error.filename or source}: {error.strerror or error}") from error
    if not table:
        raise InputError(f"{source} holds no samples")
    return table


def _read_file(
    file: IO[bytes], source: str, wanted: Collection[str], encoding: str | None
) -> Table:
    start = file.read(8)
    file.seek(0)
    for magic, kind in _FOREIGN.items():
        if start.startswith(magic):
            raise InputError(f"{source} is {kind}")
    if start.startswith((b"PK\x03\x04", b"PAR1")):
        from . import binary

        return binary.read(file, source, wanted)

    suffix = Path(source).suffix.lower()
    with _decoded(file, source, encoding) as text:
        head = text.read(1 << 16)
        text.seek(0)
        if suffix in pages.SUFFIXES and not (suffix == ".txt" and _names_fields(head, wanted)):
            return pages.read_single(text.read(), source)
        if not head.strip():
            raise InputError(f"{source} is empty")
        if suffix in (".json", ".jsonl", ".ndjson") or json_rows.opens_json(head):
            return json_rows.read(text, source, wanted, by_line=suffix in (".jsonl", ".ndjson"))
        return grid.read_delimited(text, head, source, wanted)


def _names_fields(head: str, wanted: Collection[str]) -> bool:
    """Whether a .txt file holds a table, as Excel's "Unicode Text" does, rather than a page."""
    _, cells = grid.split(head.partition("\n")[0], wanted)
    return head.startswith('{"') or grid.is_header(cells, wanted)


def _read_page(path: Path, encoding: str | None) -> str:
    with path.open("rb") as file, _decoded(file, str(path), encoding) as text:
        return text.read()


@contextmanager
def _decoded(file: IO[bytes], source: str, encoding: str | None) -> Iterator[IO[str]]:
    """The file as text, with every kind of line end as \\n."""
    found = json.detect_encoding(file.read(4))
    if not encoding or found in ("utf-8-sig", "utf-16", "utf-32"):  # a byte-order mark is proof
        encoding = found
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding)
    except LookupError:
        raise InputError(f"{source}: there is no text encoding called {encoding!r}") from None
    try:
        yield text
    except UnicodeError as error:
        file.seek(0)
        before = file.read().decode(encoding, "replace").partition("\ufffd")[0]
        line = before.count("\n") + 1
        raise EncodingError(
            f"{source}, line {line}: not {encoding.removesuffix('-sig')} text"
        ) from error
