"""Times each call beside its peers in one run, and prints the tables of docs/performance.md."""

from __future__ import annotations

import gc
import os
import platform
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pytest
import workloads
from docscore import _native

SHARED = Path(__file__).resolve().parents[2] / "shared"
Call = Callable[[], Any]
#: A headline row runs this long, so that on a busy host both sides meet a quiet moment.
LEAST_SECONDS = 6


class Result(NamedTuple):
    """The best times of one row on one seed, and the ratios that the row aims at."""

    peer: str
    theirs: float
    ours: float
    must: float | None
    goal: float | None
    is_real: bool

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


RESULTS: dict[str, list[Result]] = defaultdict(list)
NOTES: list[str] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    levels = _native.cpu_levels()
    parser.addoption("--seeds", default="0", help="the workloads' seeds, such as 0,1,2")
    parser.addoption("--scale", type=float, default=1.0, help="the workloads' relative size")
    parser.addoption("--cpu-level", choices=levels, default=levels[-1], help="the vector back end")
    parser.addoption("--ab-pipe", type=int, help="the file descriptor on which ab.py gives turns")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "headline: a row of the main tables of docs/performance.md")
    _native.use_cpu_level(config.getoption("cpu_level"))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "seed" in metafunc.fixturenames:
        seeds = map(int, metafunc.config.getoption("seeds").split(","))
        metafunc.parametrize("seed", list(seeds), ids="seed{}".format, scope="session")


@pytest.fixture(scope="session")
def workload(pytestconfig: pytest.Config, seed: int) -> Callable[[str], workloads.Workload]:
    return cache(lambda name: workloads.make(name, seed, pytestconfig.getoption("scale")))


@pytest.fixture(scope="session")
def shared() -> Path:
    if not SHARED.is_dir():
        pytest.skip("../shared is absent; its data may not be copied into the project")
    return SHARED


@pytest.fixture
def note() -> Callable[[str], None]:
    """Prints a line under the table, for a figure that is no ratio of times."""
    return NOTES.append


@pytest.fixture(scope="session")
def ab_pipe(pytestconfig: pytest.Config) -> Connection | None:
    descriptor = pytestconfig.getoption("ab_pipe")
    return None if descriptor is None else Connection(descriptor)


def timed(call: Call) -> tuple[float, Any]:
    start = perf_counter()
    result = call()
    return perf_counter() - start, result


def close(ours: Any, theirs: Any) -> bool:
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=0, atol=1e-9)


@pytest.fixture
def race(
    request: pytest.FixtureRequest, seed: int, ab_pipe: Connection | None
) -> Iterator[Callable[..., None]]:
    """Checks that all calls agree, then runs them in turn and compares their best times."""

    def run(
        label: str,
        ours: Call,
        peers: Mapping[str, Call],
        must: float | None = None,
        goal: float | None = None,
        rounds: int = 9,
        same: Callable[[Any, Any], bool] = close,
        before_each: Call = lambda: None,
        repeats: int = 1,
    ) -> None:
        expected, best, our_best = ours(), {}, float("inf")
        if ab_pipe:
            ab_pipe.send((request.session.items.index(request.node), label))
            while ab_pipe.recv():
                before_each()
                ab_pipe.send(timed(ours)[0])
            return
        for name, peer in peers.items():
            best[name], result = timed(peer)
            assert same(expected, result), f"{name} gives {result!r:.200}, not {expected!r:.200}"
        contenders = [name for name in peers if best[name] < 2 * min(best.values())]
        end = perf_counter() + LEAST_SECONDS * ("headline" in request.keywords)
        while (rounds := rounds - 1) >= 0 or perf_counter() < end:
            before_each()
            for name in contenders:
                best[name] = min(best[name], timed(peers[name])[0])
            our_best = min(our_best, *(timed(ours)[0] for _ in range(repeats)))
        fastest = min(best, key=best.__getitem__)
        is_real = "shared" in request.fixturenames
        RESULTS[label].append(Result(fastest, best[fastest], our_best, must, goal, is_real))

    # The collector would charge the peers for walking the workloads.
    gc.disable()
    yield run
    gc.enable()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def rounded(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1 if ratio < 20 else 0}f}"


def table_row(label: str, results: list[Result]) -> str:
    """The range of ratios over the seeds, with the times of the middle one."""
    results = sorted(results, key=lambda result: result.ratio)
    middle = results[len(results) // 2]
    ratios = "–".join(dict.fromkeys(rounded(results[at].ratio) for at in (0, -1)))
    times = f"{middle.theirs * 1e3:,.1f} | {middle.ours * 1e3:,.2f}"
    return f"| {label} | {middle.peer} | {times} | {ratios}× |"


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    write = terminalreporter.write_line
    level, seeds, scale = (config.getoption(name) for name in ("cpu_level", "seeds", "scale"))
    write(f"{processor()}, {os.cpu_count()} cores, {level}, seeds {seeds}, scale {scale:g}\n")
    for title, is_real in [("Real data", True), ("Synthetic data", False)]:
        if rows := [row for row in RESULTS.items() if row[1][0].is_real == is_real]:
            write(
                f"{title}\n\n| Workload and call | Fastest peer | Peer, ms | docscore, ms | Ratio |"
            )
            write("\n".join(["|---|---|--:|--:|--:|", *(table_row(*row) for row in rows), ""]))
    for label, results in RESULTS.items():
        least = min(results, key=lambda result: result.ratio)
        if least.must and least.ratio < least.must:
            write(f"SHORT of {least.must:.3g}×: {label}, at {least.ratio:.3g}×")
        elif least.goal and least.ratio >= least.goal:
            write(f"At its goal of {least.goal:.4g}×: {label}")
    write("\n".join(["", *NOTES]))
