"""Runs tseg and its peers on the same inputs, checks that the answers agree, and prints the ratios."""

import argparse
import importlib
import os
import re
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run the jobs whose names match")
    parser.add_argument(
        "--build", type=Path, action="append", required=True, help="a folder of bench_* programs"
    )
    arguments = parser.parse_args()

    # One thread for the peers too. NumPy reads these when it is imported.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    harness = importlib.import_module("harness")
    modules = sorted(Path(__file__).parent.glob("jobs_*.py"))
    jobs = [job for module in modules for job in importlib.import_module(module.stem).JOBS]

    builds = "".join(f" {build.parent.name} | Ratio |" for build in arguments.build)
    print(f"| Job | Peer | Its time |{builds} Bar | Answers |")
    print("|---|---|--:|" + "--:|--:|" * len(arguments.build) + "--:|---|")
    disagreements = 0
    for job in jobs:
        if not re.search(arguments.pattern, job.name):
            continue
        data = job.make_input()
        peer = job.peer(data)
        cells = [job.name, job.peer_name, f"{peer.seconds * 1e3:,.1f} ms"]
        verdicts = []
        for build in arguments.build:
            ours = harness.timed_in_tseg(build / job.program, job.name, data)
            cells += [f"{ours.seconds * 1e3:.3g} ms", f"{peer.seconds / ours.seconds:,.1f}×"]
            verdicts.append(job.agreement(data, ours.answer, peer.answer))
        disagreements += None in verdicts
        cells += [f"{job.bar:g}×", "DIFFERENT" if None in verdicts else verdicts[0]]
        print(f"| {' | '.join(cells)} |", flush=True)
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
