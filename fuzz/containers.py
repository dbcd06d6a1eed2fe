"""Valid workbooks, Parquet files and Inspect logs around fuzzed content."""

import datetime
import io
import json
import zipfile
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pyarrow.parquet
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

LAYOUTS = (
    ("id", "prediction", "references", "kind"),
    ("index", "question", "answer", "prediction", "kind"),
    ("doc_id", "target", "filtered_resps", "anls", "kind"),
    ("questionId", "prediction", "answers", "answer_type", "answers_variants", "kind"),
)
FORMATS = ("General", "@", "000", "0.00", "#,##0.0", "0%", "0.0E+0", "d-mmm", "[h]:mm")
SCALARS = (pa.string(), pa.large_string(), pa.binary(), pa.bool_(), pa.int64(), pa.float32())
SCALARS += (pa.float64(), pa.decimal128(30, 2), pa.timestamp("ns"), pa.duration("s"), pa.null())
TYPES = (*SCALARS, pa.dictionary(pa.int8(), pa.string()), pa.dictionary(pa.int8(), pa.float64()))


def pick(fuzz, values):
    return fuzz.PickValueInList(list(values))


def text(fuzz):
    return fuzz.ConsumeBytes(fuzz.ConsumeIntInRange(0, 12)).decode(errors="ignore")


def scalar(fuzz):
    date = datetime.datetime(2024, 1, 2)
    kinds = [text(fuzz), None, fuzz.ConsumeBool(), fuzz.ConsumeInt(8), fuzz.ConsumeFloat(), date]
    return pick(fuzz, kinds)


def workbook(fuzz):
    book = openpyxl.Workbook()
    book.active.append(names := pick(fuzz, LAYOUTS))
    for row in range(2, fuzz.ConsumeIntInRange(3, 5)):
        for column in range(1, len(names) + 1):
            value = scalar(fuzz)
            value = ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
            book.active.cell(row, column, value).number_format = pick(fuzz, FORMATS)
    book.calculation.fullCalcOnLoad = fuzz.ConsumeBool()
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def column(fuzz):
    """Two values of any type, perhaps inside lists, structs and maps."""
    values = pa.array(["a", "b"])
    with suppress(pa.ArrowException):
        values = pa.concat_arrays([pa.array([scalar(fuzz)])] * 2)
        values = values.cast(pick(fuzz, TYPES), safe=False)
    for _ in range(fuzz.ConsumeIntInRange(0, 2)):
        offsets = [0, fuzz.ConsumeIntInRange(0, 2), 2]
        nests = [
            pa.ListArray.from_arrays(offsets, values),
            pa.StructArray.from_arrays([values], ["text"]),
            pa.MapArray.from_arrays(offsets, ["text", "b"], values),
        ]
        values = pick(fuzz, nests)
    return values


def parquet(fuzz):
    id, *names = pick(fuzz, LAYOUTS)
    table = pa.table({id: [1, 2]} | {name: column(fuzz) for name in names})
    pyarrow.parquet.write_table(table, saved := io.BytesIO())
    return saved.getvalue()


def mutated(fuzz, value):
    """The JSON value with some of its parts dropped, wrapped in a list, or replaced."""
    choice = fuzz.ConsumeIntInRange(0, 15)
    if choice > 13:
        return [value] if choice == 14 else scalar(fuzz)
    if isinstance(value, dict):
        kept = (name for name in value if fuzz.ConsumeIntInRange(0, 15) < 15)
        return {name: mutated(fuzz, value[name]) for name in kept}
    return [mutated(fuzz, item) for item in value] if isinstance(value, list) else value


def inspect_log(fuzz):
    message = {"content": [{"type": "text", "text": "ANSWER: a"}]}
    sample = {"epoch": 1, "input": [message], "target": ["a"], "kind": "k", "error": None}
    members = {
        "header.json": {"status": "success", "eval": {"task": "docvqa"}},
        "samples/1.json": sample | {"id": 1, "output": {"completion": "ANSWER: a"}},
        "samples/2.json": sample | {"id": 2, "output": {"choices": [{"message": message}]}},
    }
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, json.dumps(mutated(fuzz, member), default=str))
    return saved.getvalue()


def build(fuzz):
    return pick(fuzz, (workbook, parquet, inspect_log))(fuzz)
