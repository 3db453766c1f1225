"""Sets river's drift detectors beside the rows of bench_alarms: on the same noise, at the same run length.

The trials are those of tests/support/alarm_trials.hpp.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from river import drift

Maker = Callable[[], Any]
BEFORE, PHASES, LONGEST = 1000, 256, 2000
# river's Page-Hinkley keeps a forgetting sum; this makes it plain.
NO_FORGETTING = 1.0


def run_length(make: Maker, noise: list[float]) -> float:
    detector, alarms = make(), 0
    for value in noise:
        detector.update(value)
        if detector.drift_detected:
            detector, alarms = make(), alarms + 1
    return len(noise) / max(alarms, 1)


def mean_delay(make: Maker, noise: list[float], shift: float, factor: float) -> float:
    delays, first, run = [], 0, 0
    while first + BEFORE + PHASES + LONGEST <= len(noise):
        detector, since, alarm = make(), -(BEFORE + run * 101 % PHASES), False
        while not alarm and since < LONGEST:
            detector.update(noise[first] if since < 0 else factor * noise[first] + shift)
            alarm, since, first = detector.drift_detected, since + 1, first + 1
        if since > 0:
            delays.append(since)
        run += 1
    return sum(delays) / len(delays)


def tuned(make: Callable[[float], Any], keen: float, dull: float, wanted: float, noise: list[float]) -> Maker:
    """Bisects a setting between one that alarms too often and one that alarms too seldom."""
    for _ in range(8):
        middle = (keen + dull) / 2
        if run_length(partial(make, middle), noise) < wanted:
            keen = middle
        else:
            dull = middle
    return partial(make, keen)


def print_row(name: str, make: Maker, noise: list[float]) -> None:
    start = time.process_time()
    length = run_length(make, noise)
    nanoseconds = 1e9 * (time.process_time() - start) / len(noise)
    changes = [(0.25, 1.0), (0.5, 1.0), (1.0, 1.0), (3.0, 1.0), (0.0, math.sqrt(2))]
    delays = " | ".join(f"{mean_delay(make, noise, *change):.1f}" for change in changes)
    print(f"| {name} | {length:.0f} | {nanoseconds:.0f} | {delays} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "noise")
        table = subprocess.check_output([sys.argv[1], str(path)], text=True)
        noise = np.fromfile(path).tolist()
    print(table, end="", flush=True)
    wanted = float(table.splitlines()[2].split("|")[2])

    def page_hinkley(threshold: float) -> Any:
        return drift.PageHinkley(delta=0.25, threshold=threshold, alpha=NO_FORGETTING)

    print_row("river's Page-Hinkley for 0.5σ", tuned(page_hinkley, 10, 20, wanted, noise), noise)
    print_row("river's ADWIN", tuned(lambda delta: drift.ADWIN(delta=delta), 1, 0.1, wanted, noise), noise)


if __name__ == "__main__":
    main()
