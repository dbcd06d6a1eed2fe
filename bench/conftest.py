"""Times each call beside its peers in one run, and prints the table of ratios."""

from __future__ import annotations

import gc
import os
import platform
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pytest
import workloads
from docscore import _native

SHARED = Path(__file__).resolve().parents[2] / "shared"
Call = Callable[[], Any]


class Row(NamedTuple):
    label: str
    peer: str
    theirs: float
    ours: float
    must: float | None
    goal: float | None


ROWS: list[Row] = []
LINES: list[str] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    levels = _native.cpu_levels()
    parser.addoption("--seed", type=int, default=0, help="the workloads' seed")
    parser.addoption("--scale", type=float, default=1.0, help="the workloads' relative size")
    parser.addoption("--cpu-level", choices=levels, default=levels[-1], help="the vector back end")


def pytest_configure(config: pytest.Config) -> None:
    _native.use_cpu_level(config.getoption("cpu_level"))


@pytest.fixture(scope="session")
def workload(pytestconfig: pytest.Config) -> Callable[[str], workloads.Workload]:
    seed, scale = pytestconfig.getoption("seed"), pytestconfig.getoption("scale")
    return lru_cache(maxsize=None)(lambda name: workloads.make(name, seed, scale))


@pytest.fixture(scope="session")
def shared() -> Path:
    if not SHARED.is_dir():
        pytest.skip("../shared is absent; its data may not be copied into the project")
    return SHARED


@pytest.fixture
def note() -> Callable[[str], None]:
    """Prints a line under the table, for a figure that is no ratio of times."""
    return LINES.append


def timed(call: Call) -> tuple[float, Any]:
    start = perf_counter()
    result = call()
    return perf_counter() - start, result


def close(ours: Any, theirs: Any) -> bool:
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=0, atol=1e-9)


@pytest.fixture
def race(benchmark: Any) -> Callable[..., None]:
    """Checks that all calls agree, then runs them in turn and compares their best times."""

    def run(
        label: str,
        ours: Call,
        peers: Mapping[str, Call],
        must: float | None = None,
        goal: float | None = None,
        rounds: int = 15,
        same: Callable[[Any, Any], bool] = close,
        before_each: Call = lambda: None,
    ) -> None:
        expected, best = ours(), {}
        for name, peer in peers.items():
            best[name], result = timed(peer)
            assert same(expected, result), f"{name} gives {result!r:.200}, not {expected!r:.200}"
        contenders = [name for name in peers if best[name] < 2 * min(best.values())]

        def run_peers() -> None:
            before_each()
            for name in contenders:
                best[name] = min(best[name], timed(peers[name])[0])

        # The collector would charge the peers for walking the workloads.
        gc.disable()
        try:
            benchmark.pedantic(ours, setup=run_peers, rounds=rounds)
        finally:
            gc.enable()
        peer = min(best, key=best.__getitem__)
        ROWS.append(Row(label, peer, best[peer], benchmark.stats["min"], must, goal))
        benchmark.extra_info.update(ROWS[-1]._asdict())

    return run


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    write = terminalreporter.write_line
    level, seed, scale = (config.getoption(name) for name in ("cpu_level", "seed", "scale"))
    write(f"{processor()}, {os.cpu_count()} cores, {level}, seed {seed}, scale {scale:g}\n")
    write("| Workload and call | Fastest peer | Peer, ms | docscore, ms | Ratio | Must | Goal |")
    write("|---|---|--:|--:|--:|--:|--:|")
    for label, peer, theirs, ours, must, goal in ROWS:
        ratio = f"{theirs / ours:.3g}×" if theirs < 999 * ours else f"{theirs / ours:,.0f}×"
        short = " SHORT" if must and theirs < must * ours else ""
        targets = " | ".join(f"{target:.3g}×" if target else "" for target in (must, goal))
        times = f"{theirs * 1e3:,.1f} | {ours * 1e3:,.2f}"
        write(f"| {label} | {peer} | {times} | {ratio}{short} | {targets} |")
    write("\n".join(["", *LINES]))
