"""Reading a numeric CSV file, beside pandas. The answer is the last time and every 1000th row's sum."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Array, Job, Timed, timed


def with_pandas(values: Array) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        channels = values.shape[1]
        row = "%d" + ",%.6f" * channels + "\n"
        with path.open("w") as file:
            file.write("time" + "".join(f",x{col}" for col in range(channels)) + "\n")
            file.writelines(row % cells for cells in zip(range(len(values)), *values.T.tolist()))

        def read() -> Array:
            table = pd.read_csv(path)
            return np.append(table["time"].iloc[-1], table.iloc[::1000, 1:].sum(axis=1))

        return timed(read)


def agreement(_: Array, ours: Array, theirs: Array) -> str | None:
    same = ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=1e-12)
    return "same numbers" if same else None


def job(rows: int, channels: int) -> Job:
    return Job(
        name=f"Read 100 MB of CSV, {channels + 1} columns",
        program="bench_peers_files",
        peer_name="pandas `read_csv`",
        bar=1.5,
        make_input=lambda: np.random.default_rng(1).normal(size=(rows, channels)),
        peer=with_pandas,
        agreement=agreement,
    )


JOBS = [job(1_210_000, 8), job(5_800_000, 1)]
