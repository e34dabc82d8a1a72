"""Run gplearn on textbook.tsv, judged as BenchmarkRecovery judges Cultivar.

Usage: gplearn_peer.py [CPU_SECONDS_PER_FORMULA]
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np
from gplearn.genetic import SymbolicRegressor  # type: ignore[import-untyped]
from numpy.typing import NDArray

Array = NDArray[np.float64]

ROWS = 1000
NAMES = ("sqrt", "exp", "log", "sin", "cos", "tanh", "asin", "atan")
FUNCTIONS = {name: getattr(np, name) for name in NAMES}


def sample(law: dict[str, str], outside: bool) -> tuple[Array, Array]:
    """Draw rows inside the law's ranges, or with some input outside its range."""
    names, lows, highs = zip(
        *(field.split(":") for field in law["inputs"].split()), strict=True
    )
    low, high = np.array(lows, dtype=float), np.array(highs, dtype=float)
    half = (high - low) / 2 if outside else 0
    least = np.where(low >= 0, np.maximum(low - half, low / 2), low - half)
    inputs = np.random.default_rng(int(outside)).uniform(
        least, high + half, (ROWS, len(names))
    )
    target = eval(law["formula"], FUNCTIONS | dict(zip(names, inputs.T, strict=True)))
    keep = np.isfinite(target) & (
        ((inputs < low) | (inputs > high)).any(axis=1) == outside
    )
    return inputs[keep], target[keep]


def miss_outside(law: dict[str, str], seconds: float) -> float:
    """Evolve until the fit is exact or the time is up, and return 1-R² outside the ranges."""
    inputs, target = sample(law, outside=False)
    model = SymbolicRegressor(
        population_size=1000,
        generations=0,
        function_set=("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos"),
        warm_start=True,
        random_state=1,
    )
    end = time.process_time() + seconds
    while time.process_time() < end:
        model.set_params(generations=model.generations + 1).fit(inputs, target)
        if 1 - model.score(inputs, target) < 1e-12:
            break
    return 1 - float(model.score(*sample(law, outside=True)))


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 16
    with Path(__file__).with_name("textbook.tsv").open(encoding="utf-8") as file:
        laws = list(csv.DictReader(file, delimiter="\t"))
    recovered = 0
    for law in laws:
        with np.errstate(all="ignore"):
            miss = miss_outside(law, seconds)
        recovered += miss < 1e-9
        print(f"{law['set']}/{law['name']}\t1-R2 {miss:.2g}", flush=True)
    print(f"gplearn recovered {recovered} of {len(laws)}")


if __name__ == "__main__":
    main()
