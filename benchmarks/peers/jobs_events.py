"""Nearest e-sequences by ERF, beside scikit-learn. The answer is each query's least distance.

The sequences are jittered copies of ASL-BU2's if TSEG_DATA names the folder of public data sets, and
otherwise of generated ones with as many labels and intervals.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Array, Job, Timed, timed
from sklearn.neighbors import NearestNeighbors

STORED = 50_000
LABELS = 254


def originals(random: np.random.Generator) -> list[Array]:
    """For each sequence, rows of label, begin and end."""
    if folder := os.environ.get("TSEG_DATA"):
        table = pd.read_csv(Path(folder, "events/ASL-BU2.csv"))
        table["label"] = pd.factorize(table["label"])[0]
        return [rows[["label", "begin", "end"]].to_numpy(float) for _, rows in table.groupby("sequence")]
    labels = np.floor((LABELS + 1) ** random.random((1839, 23))) - 1
    times = np.sort(random.uniform(0, 3000, (1839, 23, 2)))
    return list(np.dstack([labels, times]))


def intervals(queries: int) -> Array:
    random = np.random.default_rng(1)
    sequences = originals(random)
    chosen = [sequences[i] for i in random.integers(len(sequences), size=STORED + queries)]
    rows = np.concatenate(chosen)
    rows[:, 2] += (rows[:, 2] - rows[:, 1]) * random.uniform(-0.2, 0.2, len(rows))
    numbers = np.repeat(np.arange(len(chosen)), [len(events) for events in chosen])
    return np.column_stack([numbers, rows])


def with_scikit_learn(rows: Array, singly: bool) -> Timed:
    table = pd.DataFrame(rows, columns=["sequence", "label", "begin", "end"])
    groups = table.groupby("sequence")
    spans = (groups["end"].max() - groups["begin"].min()).to_numpy()
    vectors = np.zeros((len(spans), LABELS))
    np.add.at(vectors, tuple(rows[:, :2].astype(int).T), rows[:, 3] - rows[:, 2])
    vectors /= spans[:, None]
    index = NearestNeighbors(n_neighbors=1, algorithm="brute").fit(vectors[:STORED])
    batches = vectors[STORED:, None] if singly else [vectors[STORED:]]
    return timed(lambda: np.concatenate([index.kneighbors(batch)[0][:, 0] for batch in batches]))


def agreement(_: Array, ours: Array, theirs: Array) -> str | None:
    same = ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=1e-6)
    return "same distances" if same else None


def job(queries: int, singly: bool, bar: float) -> Job:
    return Job(
        name=f"ERF nearest of 50,000, {queries} queries {'singly' if singly else 'at once'}",
        program="bench_peers_events",
        peer_name="scikit-learn brute force",
        bar=bar,
        make_input=lambda: intervals(queries),
        peer=lambda rows: with_scikit_learn(rows, singly),
        agreement=agreement,
    )


JOBS = [job(500, singly=False, bar=5), job(50, singly=True, bar=50)]
