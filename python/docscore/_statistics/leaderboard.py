"""Systems by benchmarks: the cells of a results table, and who leads each column."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from .._engine import Definition, Score
from .._engine.score import definition_of, take
from .._files import Samples
from .comparison import p_values_against
from .entries import Entry
from .results import Results

Mark = Literal["best", "tied", "unranked"]
_SIGNIFICANCE = 0.05


class Cell(NamedTuple):
    score: Score
    entry: Entry
    #: Equal for two cells whose samples have the same ids and references, in any order.
    fingerprint: int


@dataclass
class Column:
    #: The benchmark or task. It is empty for single files that show none.
    task: str
    metric: str
    #: The label of a slice, or None for all samples.
    part: str | None
    #: Whether the name leaves out the metric, as for a task that has only one.
    hides_metric: bool
    cells: dict[str, Cell] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    #: Each other ranked system's p against the best, corrected for their number.
    p_values: dict[str, float] = field(default_factory=dict)

    @property
    def name(self) -> str:
        metric = "" if self.hides_metric else self.metric
        return "/".join(filter(None, (self.task, metric, self.part)))

    @property
    def definition(self) -> Definition:
        return definition_of(next(iter(self.cells.values())).score)

    def rank(self) -> str | None:
        """Marks the largest set of systems that can be compared. Says why any others cannot."""
        groups = defaultdict(list)
        for system, cell in self.cells.items():
            if cell.entry["n"]:
                groups[cell.score.signature, cell.fingerprint].append(system)
        if not groups:
            return None
        (signature, _), ranked = max(groups.items(), key=lambda group: len(group[1]))
        if len(ranked) > 1:
            self._mark_leaders({system: self.cells[system].score for system in ranked})
        if len(groups) == 1:
            return None
        unranked = [
            name
            for group in groups.values()
            for name in group
            if group != ranked or len(ranked) == 1
        ]
        self.marks |= dict.fromkeys(unranked, "unranked")
        causes = []
        if any(other != signature for other, _ in groups):
            causes.append("the signatures differ, which --convention or --metric can mend")
        if len({fingerprint for _, fingerprint in groups}) > 1:
            sizes = ", ".join(f"{name} {cell.entry['n']:,}" for name, cell in self.cells.items())
            causes.append(f"the samples' ids or references differ (n: {sizes})")
        return f"did not rank {', '.join(unranked)}, since {', and '.join(causes)}."

    def _mark_leaders(self, scores: dict[str, Score]) -> None:
        pick = max if self.definition.higher_is_better else min
        best = scores.pop(first := pick(scores, key=lambda system: scores[system].value))
        self.p_values = p_values_against(best, scores)
        self.marks[first] = "best"
        for system, p in self.p_values.items():
            if p >= _SIGNIFICANCE:
                self.marks[system] = "best" if scores[system].value == best.value else "tied"


class Scored(NamedTuple):
    """One file of one system. It keeps none of the samples' text."""

    system: str
    #: The task as the file's name gives it, and the benchmark that was recognised.
    task: str
    benchmark: str | None
    cells: Mapping[tuple[str, str | None], Cell]
    notes: Sequence[str]


def cells_of(
    data: Samples, found: Results, by: Sequence[str]
) -> dict[tuple[str, str | None], Cell]:
    """By metric and slice, the cells of a file."""
    # A text means the same as a list of that one text.
    truths = (
        truth[0] if type(truth) is list and len(truth) == 1 else truth for truth in data.references
    )
    ids = data.ids if data.has_ids else range(len(data))
    hashes = np.fromiter(map(hash, zip(ids, map(repr, truths), strict=True)), np.int64, len(data))
    cells: dict[tuple[str, str | None], Cell] = {}
    for metric in found.choice.metrics:
        score, entry = found.scores[metric], found.entries[metric]
        cells[metric, None] = Cell(score, entry, int(hashes.sum()))
        for name in by:
            for label, part in entry["by"][name].items():
                rows = found.slices[name][label]
                cells[metric, f"{name}={label}"] = Cell(
                    take(score, rows), part, int(hashes[rows].sum())
                )
    return cells


class Leaderboard:
    def __init__(self, systems: Sequence[str], files: Sequence[Scored]) -> None:
        self.systems = systems
        tasks = _column_tasks(files)
        metrics: dict[str, set[str]] = defaultdict(set)
        for task, file in zip(tasks, files, strict=True):
            metrics[task].update(metric for metric, _ in file.cells)
        columns: dict[tuple[str, str, str | None], Column] = {}
        for task, file in sorted(
            zip(tasks, files, strict=True), key=lambda pair: tasks.index(pair[0])
        ):
            for (metric, part), cell in file.cells.items():
                column = Column(task, metric, part, bool(task) and len(metrics[task]) == 1)
                columns.setdefault((task, metric, part), column).cells[file.system] = cell
        self.columns = {column.name: column for column in columns.values()}
        causes = ((name, column, column.rank()) for name, column in self.columns.items())
        #: Why systems are not ranked. A slice's cause is mostly that of its whole.
        self.notes = [
            f"{name}: {cause}"
            for name, column, cause in causes
            if cause
            and not (
                column.part
                and "unranked" in columns[column.task, column.metric, None].marks.values()
            )
        ]
        #: What `docscore score` would note of each file.
        self.file_notes = list(_merged_notes(tasks, files))

    def as_json(self) -> dict[str, Any]:
        return {
            "table": {
                system: {
                    name: cell.entry if (cell := column.cells.get(system)) else None
                    for name, column in self.columns.items()
                }
                for system in self.systems
            },
            "columns": {
                name: {
                    "benchmark": column.task or None,
                    "metric": column.metric,
                    "slice": column.part,
                    "higher_is_better": column.definition.higher_is_better,
                    "marks": column.marks,
                    "p_values": column.p_values,
                }
                for name, column in self.columns.items()
            },
        }


def _column_tasks(files: Sequence[Scored]) -> list[str]:
    """Each file's benchmark, or its task where a system has several files of that benchmark."""
    seen = [(file.system, file.benchmark) for file in files]
    divided = {benchmark for system, benchmark in seen if seen.count((system, benchmark)) > 1}
    return [
        file.benchmark if file.benchmark and file.benchmark not in divided else file.task
        for file in files
    ]


def _merged_notes(tasks: Sequence[str], files: Sequence[Scored]) -> Iterator[str]:
    """Each note once, after the tasks and systems that it holds for unless that is all of them."""
    holders = defaultdict(list)
    for task, file in zip(tasks, files, strict=True):
        for note in dict.fromkeys(file.notes):
            holders[note].append((task, file.system))
    for note, pairs in holders.items():
        own = [task for task, _ in pairs]
        places = dict.fromkeys(
            task
            if own.count(task) == tasks.count(task)
            else " on ".join(filter(None, (system, task)))
            for task, system in pairs
        )
        yield note if len(pairs) == len(files) else f"{', '.join(places)}: {note}"
