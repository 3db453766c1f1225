"""Segment costs in NumPy, so that both sides' borders are judged by code that is neither's."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from harness import Array

Cost = Callable[[Array], float]


def squared(rows: Array) -> float:
    return float(((rows - rows.mean(axis=0)) ** 2).sum())


def absolute(rows: Array) -> float:
    return float(np.abs(rows - np.median(rows, axis=0)).sum())


def gaussian(rows: Array) -> float:
    return len(rows) * float(np.linalg.slogdet(np.atleast_2d(np.cov(rows.T, bias=True)))[1])


def poisson(rows: Array) -> float:
    events = float(rows.sum())
    return 2 * events * (1 - float(np.log(events / len(rows)))) if events else 0


def regression(rows: Array) -> float:
    """Column 0 on the others."""
    coefficients = np.linalg.lstsq(rows[:, 1:], rows[:, 0], rcond=None)[0]
    return float(((rows[:, 0] - rows[:, 1:] @ coefficients) ** 2).sum())


def line_table(y: Array) -> Array:
    return np.column_stack([y, np.ones(len(y)), np.arange(len(y)) / len(y)])


def lag_table(io: Array, na: int) -> Array:
    """The output, a constant, `na` past outputs and the last inputs, from row `na` on."""
    io = io.reshape(len(io), -1)
    lags = [io[na - lag : -lag, 0] for lag in range(1, na + 1)]
    return np.column_stack([io[na:, 0], np.ones(len(io) - na), *lags, io[na - 1 : -1, 1:]])


def total(cost: Cost, table: Array, borders: Array, penalty: float = 0) -> float:
    edges = [0, *borders.astype(int), len(table)]
    return sum(cost(table[begin:end]) for begin, end in pairwise(edges)) + penalty * len(borders)


def compare(cost: Cost, table: Array, ours: Array, theirs: Array, penalty: float = 0) -> str | None:
    """None if our borders cost more than theirs."""
    if np.array_equal(ours, theirs):
        return "same borders"
    mine, other = total(cost, table, ours, penalty), total(cost, table, theirs, penalty)
    if mine > other + 1e-9 * abs(other):
        return None
    return f"cost {100 * (other - mine) / abs(other):.2g}% lower"
