"""Segmentation beside ruptures and R's changepoint, on simulated series with unit noise."""

from collections.abc import Callable
from functools import partial

import costs
import numpy as np
import ruptures
from harness import Array, Job, Timed, timed, timed_in_r
from scipy.signal import lfilter

NA = 3


def lengths(rows: int, segments: int, rng: np.random.Generator) -> list[int]:
    """Nearly equal, and on no grid."""
    borders = np.arange(1, segments) * rows // segments + rng.integers(-100, 100, segments - 1)
    return [int(length) for length in np.diff([0, *borders, rows])]


def levels(rows: int, segments: int) -> Array:
    rng = np.random.default_rng(1)
    steps = rng.choice([-1, 1], segments) * rng.uniform(1, 3, segments)
    return np.repeat(np.cumsum(steps), lengths(rows, segments, rng)) + rng.normal(size=rows)


def lines(rows: int, segments: int) -> Array:
    rng = np.random.default_rng(2)
    pieces = [
        np.linspace(rng.normal(0, 4), rng.normal(0, 4), length) for length in lengths(rows, segments, rng)
    ]
    return np.asarray(np.concatenate(pieces) + rng.normal(size=rows))


def counts(rows: int, segments: int) -> Array:
    rng = np.random.default_rng(3)
    return np.asarray(
        rng.poisson(np.repeat(rng.uniform(1, 20, segments), lengths(rows, segments, rng))), dtype=np.float64
    )


def arx(rows: int, segments: int) -> Array:
    rng = np.random.default_rng(4)
    u = rng.normal(size=rows)
    y, begin, state = np.zeros(rows), 0, np.zeros(NA)
    for length in lengths(rows, segments, rng):
        drive = 2 * rng.normal() * np.roll(u, 1)[begin : begin + length] + rng.normal(size=length)
        y[begin : begin + length], state = lfilter([1], np.poly(rng.uniform(-0.7, 0.7, NA)), drive, zi=state)
        begin += length
    return np.column_stack([y, u])


def bottom_up(model: str, table: Callable[[Array], Array], data: Array) -> Timed:
    rows = table(data)
    return timed(lambda: ruptures.BottomUp(model=model).fit(rows).predict(n_bkps=len(data) // 1000 - 1)[:-1])


def kernel_peer(y: Array) -> Timed:
    # Given the bandwidth, as finding it would take ruptures longer than the search.
    gamma = 1 / np.median(np.subtract.outer(y[::20], y[::20]) ** 2)
    search = ruptures.KernelCPD(kernel="rbf", params={"gamma": gamma})
    return timed(lambda: search.fit(y).predict(n_bkps=len(y) // 1000 - 1)[:-1])


def pelt_regression(table: Array, penalty: float, min_size: int) -> Timed:
    settings = f'method="PELT", penalty="Manual", pen.value={penalty}, minseglen={min_size}, shape=-1'
    return timed_in_r(table, f"cpts(cpt.reg(x, {settings}))")


def agreement(
    cost: costs.Cost, table: Callable[[Array], Array] = np.asarray, logs: float = 0, shift: int = 0
) -> Callable[[Array, Array, Array], str | None]:
    """The penalty is `logs` times the log of the rows. The peer's rows begin at our row `shift`."""
    return lambda data, ours, theirs: costs.compare(
        cost, table(data), ours[1:] - shift, theirs, logs * np.log(len(data))
    )


def near(_: Array, ours: Array, theirs: Array) -> str | None:
    distance = np.abs(ours[1:] - theirs).max()
    return f"borders within {distance:g}" if distance <= 5 else None


def in_r(call: str) -> Callable[[Array], Timed]:
    return partial(timed_in_r, call=f"sort(cpts({call}))")


def job(
    name: str,
    peer_name: str,
    bar: float,
    make_input: Callable[[], Array],
    peer: Callable[[Array], Timed],
    agree: Callable[[Array, Array, Array], str | None],
) -> Job:
    return Job(name, "bench_peers_segmentation", peer_name, bar, make_input, peer, agree)


PELT = 'method="PELT", penalty="Manual", pen.value=2 * log(length(y))'
arx_table = partial(costs.lag_table, na=NA)

# fmt: off
JOBS = [
    job("Exact mean, 1e6 rows, 1000 segments", "changepoint PELT", 80, partial(levels, 1_000_000, 1000),
        in_r(f"cpt.mean(y, {PELT})"), agreement(costs.squared, logs=2)),
    job("Exact mean, 1e5 rows, 6 segments", "changepoint PELT", 800, partial(levels, 100_000, 6),
        in_r(f"cpt.mean(y, {PELT})"), agreement(costs.squared, logs=2)),
    job("Top-down mean, 1e5 rows", "changepoint BinSeg", 20, partial(levels, 100_000, 100),
        in_r('cpt.mean(y, method="BinSeg", penalty="None", Q=99)'), agreement(costs.squared)),
    job("Bottom-up lines, 1e5 rows", "ruptures BottomUp", 150, partial(lines, 100_000, 100),
        partial(bottom_up, "linear", costs.line_table), agreement(costs.regression, costs.line_table)),
    job("Exact lines, 1e4 rows", "changepoint cpt.reg", 100, partial(lines, 10_000, 10),
        lambda y: pelt_regression(costs.line_table(y), 3 * np.log(len(y)), 5),
        agreement(costs.regression, costs.line_table, logs=3)),
    job("Bottom-up ARX, 1e5 rows", "ruptures BottomUp", 40, partial(arx, 100_000, 100),
        partial(bottom_up, "linear", arx_table), agreement(costs.regression, arx_table, shift=NA)),
    job("Exact ARX, 1e4 rows", "changepoint cpt.reg", 150, partial(arx, 10_000, 10),
        lambda io: pelt_regression(arx_table(io), 6 * np.log(len(io)), 10),
        agreement(costs.regression, arx_table, logs=6, shift=NA)),
    job("Exact Poisson, 1e5 rows", "changepoint PELT", 10, partial(counts, 100_000, 100),
        in_r(f'cpt.meanvar(y, test.stat="Poisson", {PELT})'), agreement(costs.poisson, logs=2)),
    job("Bottom-up median, 1e5 rows", "ruptures BottomUp", 20, partial(levels, 100_000, 100),
        partial(bottom_up, "l1", np.asarray), agreement(costs.absolute)),
    job("Bottom-up kernel, 1e4 rows", "ruptures KernelCPD", 10, partial(levels, 10_000, 10), kernel_peer, near),
]
# fmt: on
