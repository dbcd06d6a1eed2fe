"""The arguments that say what to read and which metrics to apply."""

import functools
import gc
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

import click

from .._benchmarks import table
from .._engine.page import LEVELS
from .._engine.types import Unwrap
from .._files import Samples
from .._files.load import collector_paused
from .._metrics.table import METRICS
from .terminal import progress

Command = Callable[..., None]

_READING = {
    "prediction": click.option(
        "--prediction",
        metavar="FIELD",
        help="Field of the predictions; a.0.b reaches into lists and objects.",
    ),
    "reference": click.option("--reference", metavar="FIELD", help="Field of the references."),
    "id": click.option("--id", metavar="FIELD", help="Field of the ids that join two files."),
    "split": click.option(
        "--split", metavar="NAME", help="The list or sheet to read, where a file holds several."
    ),
    "level": click.option(
        "--level",
        type=click.Choice(LEVELS),
        help="The part of a PAGE file whose text is taken.  [default: the largest that has some]",
    ),
    "unwrap": click.option(
        "--unwrap",
        type=click.Choice(get_args(Unwrap)),
        help="Score only what follows the reasoning (final), or the marked answer in that "
        "(answer); with strict, a reply that marks none is wrong.",
    ),
    "pattern": click.option(
        "--pattern", metavar="REGEX", help="Score only its last match in each reply, or its group."
    ),
    "cluster": click.option(
        "--cluster",
        metavar="FIELD",
        help="Field of each sample's document; intervals and tests resample whole documents.  "
        "[default: the benchmark's]",
    ),
    "missing": click.option(
        "--missing",
        type=click.Choice(["error", "zero"]),
        default="error",
        show_default=True,
        help="Refuse samples that have no prediction, or score them as wrong.",
    ),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="Encoding of the predictions, if not UTF-8 or UTF-16."
    ),
    "reference_encoding": click.option(
        "--reference-encoding", metavar="NAME", help="The same for a file of references."
    ),
}


class Source(NamedTuple):
    """Files, and how to read them."""

    predictions: str
    references: str | None
    options: dict[str, Any]

    def load(
        self, *fields: str, benchmark: str | None = None, optional: Sequence[str] = ()
    ) -> Samples:
        with progress(f"Reading {self.predictions}"), collector_paused():
            data = table.read(
                self.predictions,
                self.references,
                fields=fields,
                optional=optional,
                benchmark=benchmark,
                **self.options,
            )
            gc.freeze()  # the samples live until the command ends, so never search them for cycles
        return data


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator that stands for several, in the order in which they would be written."""
    return lambda command: functools.reduce(
        lambda inner, add: add(inner), decorators[::-1], command
    )


def reading_options(command: Command) -> Command:
    """Adds the flags of `load`, and passes them as the dict `reading`."""

    @stacked(*_READING.values())
    @functools.wraps(command)
    def with_reading(**arguments: Any) -> None:
        reading = {name: arguments.pop(name) for name in _READING}
        command(reading=reading, **arguments)

    return with_reading


def input_arguments(command: Command) -> Command:
    """Adds PREDICTIONS [REFERENCES] and the flags of `load`, and passes them as `source`."""

    @click.argument("predictions", type=click.Path(allow_dash=True))
    @click.argument("references", type=click.Path(allow_dash=True), required=False)
    @reading_options
    @functools.wraps(command)
    def with_source(
        predictions: str, references: str | None, reading: dict[str, Any], **arguments: Any
    ) -> None:
        command(source=Source(predictions, references, reading), **arguments)

    return with_source


metric_options = stacked(
    click.option(
        "--metric",
        "metrics",
        metavar="NAME",
        multiple=True,
        help=f"One of {', '.join(METRICS)}, or a signature. Repeat for several."
        "  [default: the benchmark's, else anls]",
    ),
    click.option(
        "--convention",
        metavar="NAME",
        help="Give another scorer's numbers, such as rrc or lmms-eval.  "
        "[default: that of a recognised harness, else standard]",
    ),
)

benchmark_option = click.option(
    "--benchmark",
    type=click.Choice(list(table.BENCHMARKS)),
    metavar="NAME",
    help=f"Report as one of {', '.join(table.BENCHMARKS)} does.  "
    "[default: the one that the files show]",
)

by_option = click.option(
    "--by",
    metavar="FIELD",
    multiple=True,
    help="Also score each value of a field, such as the question type. Repeat for several.",
)
