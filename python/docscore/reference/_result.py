"""From samples to a batch's value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum


@dataclass(frozen=True)
class Result:
    value: float
    samples: list[float]

    def __float__(self) -> float:
        return self.value


def mean(samples: Iterable[float]) -> Result:
    values = list(samples)
    return Result(fsum(values) / len(values), values)


def pool(counts: Sequence[Sequence[int]], value: Callable[..., float], average: str) -> Result:
    """`value` of the summed counts, or the mean of its values for each sample's."""
    each = mean(value(*row) for row in counts)
    if average == "mean":
        return each
    return Result(value(*map(sum, zip(*counts, strict=True))), each.samples)


def alternatives(references: str | Iterable[str]) -> list[str]:
    return [references] if isinstance(references, str) else list(references)
