"""A file's values in the shape that a metric takes: text, lists, sequences or structures."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from . import spelled
from .json_rows import DECODER

_Parser = Callable[[str], Any]


def reshape(
    shape: str, predictions: list[Any], references: list[Any], parse: _Parser = DECODER.decode
) -> tuple[list[Any], list[Any]]:
    """`parse` reads the JSON in a text. By default numbers keep their spelling, as in a file."""
    if shape == "list":
        return list(map(_items, predictions)), list(map(_items, references))
    if shape == "sequence":
        return list(map(_lines, predictions)), list(map(_lines, references))
    if shape == "nested":
        truths = [_truth(sample, value, parse) for sample, value in enumerate(references)]
        return [_structure(value, parse) for value in predictions], truths
    if set(map(type, predictions)) != {str}:
        predictions = [_text(value, sample) for sample, value in enumerate(predictions)]
    return predictions, references


def _text(value: Any, sample: int) -> Any:
    if not isinstance(value, list):
        return value
    if len(value) > 1:
        raise ValueError(
            f"sample {sample}: the prediction is a list of {len(value)} items, and this metric "
            "takes one text; for lists there are --metric anlsl and --metric sequence_f1"
        )
    return value[0] if value else ""


def _items(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    items = spelled.parse(value, numbers=True) if value else []
    return [value] if items is None else items


def _lines(value: Any) -> Any:
    if isinstance(value, list) and len(value) == 1 and "\n" in str(value[0]):
        value = value[0]  # a page, in a list of one
    if not isinstance(value, str):
        return value
    items = spelled.parse(value, numbers=True)
    return [line for line in value.split("\n") if line.strip()] if items is None else items


def _structure(value: Any, parse: _Parser) -> Any:
    if not (isinstance(value, str) and value.lstrip().startswith(("{", "["))):
        return value
    try:
        return parse(value)
    except (ValueError, RecursionError):
        return spelled.parse(value, numbers=True) or value


def _truth(sample: int, value: Any, parse: _Parser) -> Any:
    """A reference's structure. As text, a dict that Python printed would get a plausible score."""
    truth = _structure(value, parse)
    if isinstance(truth, str) and re.match(r"""[\s\[]*\{\s*['"]""", truth):
        raise ValueError(
            f"sample {sample}: the reference {truth[:60]!r} opens an object, but is not JSON; "
            "save it with json.dumps"
        )
    return truth
