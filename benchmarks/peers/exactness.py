"""For each cost that a peer shares, checks tseg's exact search against the peer's on 100 seeded series."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial

import costs
import numpy as np
import ruptures
from harness import Array, timed_in_r

ROWS, SERIES, MIN_SIZE, ORDER = 200, 100, 8, 2
PENALTY = 3 * np.log(ROWS)


def draw(seed: int) -> Array:
    rng = np.random.default_rng(seed)
    segment = np.searchsorted(np.sort(rng.integers(0, ROWS, 4)), np.arange(ROWS))
    return np.asarray(
        rng.normal(0, 2, 5)[segment] + rng.uniform(0.5, 1.5, 5)[segment] * rng.normal(size=ROWS)
    )


def ours(program: str, y: Array, options: str) -> Array:
    command = f"segment - --json --search optimal --penalty {PENALTY} --min-size {MIN_SIZE} --model {options}"
    output = subprocess.check_output(
        [program, *command.split()], input="\n".join(map(str, y.tolist())), text=True
    )
    return np.array(json.loads(output)["borders"], dtype=np.float64)


def pelt(model: str, table: Array) -> Array:
    search = ruptures.Pelt(
        model=model, min_size=MIN_SIZE, jump=1, params={"order": ORDER} if model == "ar" else {}
    )
    return np.array(search.fit(table.copy()).predict(pen=PENALTY)[:-1], dtype=np.float64)


def poisson_pelt(y: Array) -> Array:
    settings = (
        f'test.stat="Poisson", method="PELT", penalty="Manual", pen.value={PENALTY}, minseglen={MIN_SIZE}'
    )
    return timed_in_r(y, f"cpts(cpt.meanvar(y, {settings}))").answer


def check(
    program: str,
    options: str,
    peer: Callable[[Array], Array],
    cost: costs.Cost,
    table: Callable[[Array], Array] = np.asarray,
) -> bool:
    tally: Counter[str] = Counter()
    for seed in range(SERIES):
        y = np.round(np.abs(3 * draw(seed))) if cost is costs.poisson else draw(seed)
        rows = table(y)
        shift = ROWS - len(rows)
        theirs = peer(y) - shift
        # ruptures pads the rows that lack lags, and may so leave too few real ones before its first border.
        theirs = theirs[theirs >= MIN_SIZE]
        verdict = costs.compare(cost, rows, ours(program, y, options) - shift, theirs, PENALTY)
        tally[
            "higher cost" if verdict is None else verdict if verdict == "same borders" else "lower cost"
        ] += 1
    print(f"{options}: {dict(tally)}", flush=True)
    return tally["higher cost"] == 0


def main(program: str) -> int:
    results = [
        check(program, "mean", partial(pelt, "l2"), costs.squared),
        check(program, "median", partial(pelt, "l1"), costs.absolute),
        check(program, "gaussian", partial(pelt, "normal"), costs.gaussian),
        check(
            program,
            "linear",
            lambda y: pelt("linear", costs.line_table(y)),
            costs.regression,
            costs.line_table,
        ),
        check(
            program,
            f"arx --orders {ORDER}",
            partial(pelt, "ar"),
            costs.regression,
            partial(costs.lag_table, na=ORDER),
        ),
        check(program, "poisson", poisson_pelt, costs.poisson),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
