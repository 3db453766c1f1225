"""What every job needs: running tseg and the peers on one input, timed in CPU seconds.

A file named jobs_*.py lists its jobs in JOBS. tseg's side of each is registered under the same name in
one of the benchmarks/peers_*.cpp programs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
REPEATS = 3


@dataclass(frozen=True)
class Timed:
    seconds: float
    answer: Array


@dataclass(frozen=True)
class Job:
    name: str
    program: str  # such as "bench_peers_regression"
    peer_name: str
    bar: float  # the least ratio that we aim for
    make_input: Callable[[], Array]
    peer: Callable[[Array], Timed]
    # Given the input, tseg's answer and the peer's: a few words on how they agree, or None if they do not.
    agreement: Callable[[Array, Array, Array], str | None]


def timed(call: Callable[[], ArrayLike]) -> Timed:
    """The best of a few calls; of one, if that takes over a second."""
    best = float("inf")
    for _ in range(REPEATS):
        start = time.process_time()
        answer = call()
        best = min(best, time.process_time() - start)
        if best > 1:
            break
    return Timed(best, np.asarray(answer, dtype=np.float64))


def write_input(folder: str, data: Array) -> Path:
    path = Path(folder, "input")
    columns = data.reshape(len(data), -1).astype(np.float64)
    path.write_bytes(np.array(columns.shape, dtype=np.int64).tobytes() + columns.tobytes(order="F"))
    return path


def timed_in_r(data: Array, call: str) -> Timed:
    """Times an R expression of the matrix `x` and its first column `y`, with changepoint loaded."""
    with tempfile.TemporaryDirectory() as folder:
        script = f"""
            suppressMessages(library(changepoint))
            input <- file("{write_input(folder, data)}", "rb")
            shape <- readBin(input, "integer", 2, size = 8)
            x <- matrix(readBin(input, "double", prod(shape)), shape[1])
            y <- x[, 1]
            best <- Inf
            for (i in seq_len({REPEATS})) {{
              best <- min(best, sum(system.time(answer <- suppressWarnings({call}))[1:2]))
              if (best > 1) break
            }}
            cat(format(c(best, answer), digits = 17))"""
        rscript = Path(sys.executable).with_name("Rscript")
        output = subprocess.check_output([rscript, "-e", script], text=True)
    numbers = np.array(output.split(), dtype=np.float64)
    return Timed(float(numbers[0]), numbers[1:])


def timed_in_tseg(program: Path, name: str, data: Array) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        write_input(folder, data)
        options = [f"filter=^{name}$", "format=json", "min_time=0.15", f"repetitions={REPEATS}"]
        output = subprocess.check_output(
            [str(program), *(f"--benchmark_{option}" for option in options)],
            env={**os.environ, "TSEG_PEER_JOB": folder},
            stderr=subprocess.DEVNULL,
        )
        runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
        answer = np.array(Path(folder, "answer").read_text().split(), dtype=np.float64)
    return Timed(1e-9 * min(run["cpu_time"] for run in runs), answer)
