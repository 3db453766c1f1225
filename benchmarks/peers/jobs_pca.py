"""Many correlated channels: bottom-up beside ruptures, and PPCA-TSS beside a Gaussian mixture."""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
import ruptures
from harness import Array, Job, Timed, timed
from sklearn.mixture import GaussianMixture

ROWS, SEGMENTS, PASSES, CLUSTERS = 100_000, 100, 50, 10


def plant(rows: int, segments: int) -> tuple[Array, Array]:
    """Six channels and their borders. Each segment has its own mean and two-dimensional subspace."""
    random = np.random.default_rng(1)
    spacing = rows // segments
    borders = spacing * np.arange(1, segments) + random.integers(-spacing // 4, spacing // 4, segments - 1)
    pieces = []
    for length in np.diff([0, *borders, rows]):
        frame = np.linalg.qr(random.normal(size=(6, 2)))[0]
        noise = 0.1 * random.normal(size=(length, 6))
        pieces.append(random.normal(size=6) + random.normal(size=(length, 2)) @ frame.T + noise)
    return np.vstack(pieces), borders.astype(np.float64)


@cache
def with_ruptures() -> Timed:
    x = plant(ROWS, SEGMENTS)[0]
    with warnings.catch_warnings(action="ignore"):
        return timed(lambda: ruptures.BottomUp(model="normal").fit(x).predict(n_bkps=SEGMENTS - 1)[:-1])


def finds_borders(share: float) -> Callable[[Array, Array, Array], str | None]:
    """Agreement: tseg finds at least this share of what the peer finds."""

    def agreement(_: Array, ours: Array, theirs: Array) -> str | None:
        truth = plant(ROWS, SEGMENTS)[1]
        we, they = (int((abs(truth[:, None] - found).min(axis=1) <= 5).sum()) for found in (ours[1:], theirs))
        return f"{we} true borders against {they}" if we >= share * they else None

    return agreement


def bottom_up(name: str, bar: float, share: float) -> Job:
    return Job(
        name=f"Bottom-up {name}",
        program="bench_peers_pca",
        peer_name="ruptures BottomUp `normal`",
        bar=bar,
        make_input=lambda: plant(ROWS, SEGMENTS)[0],
        peer=lambda _: with_ruptures(),
        agreement=finds_borders(share),
    )


def with_mixture(x: Array) -> Timed:
    mixture = GaussianMixture(
        CLUSTERS, max_iter=PASSES, tol=0, init_params="random_from_data", random_state=1
    )
    with warnings.catch_warnings(action="ignore"):
        return timed(lambda: [mixture.fit(x).n_iter_, CLUSTERS])


JOBS = [
    bottom_up("mean and covariance", 40, 1),
    # Q and T2 each look for one kind of change, so the peer is only a baseline for them.
    bottom_up("PCA Q", 20, 0.8),
    bottom_up("PCA T2", 20, 0.8),
    bottom_up("PCA likelihood", 20, 1),
    Job(
        name=f"PPCA-TSS, {PASSES} passes",
        program="bench_peers_pca",
        peer_name="scikit-learn `GaussianMixture`",
        bar=15,
        make_input=lambda: plant(20_000, 4)[0],
        peer=with_mixture,
        agreement=lambda _, ours, theirs: "as many passes and clusters" if (ours == theirs).all() else None,
    ),
]
