"""Splits a data set into training, validation and holdout rows, and looks for leaks.

Reads the job as JSON from its first argument, and prints one warning on each line.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

VALIDATION = HOLDOUT = 0.15
FEWEST_ROWS = 20
LEAKING_CORRELATION = 0.999
MOST_CHECKED_ROWS = 20_000


def load(path: str) -> NDArray[Any]:
    try:
        array: NDArray[Any] = (
            np.loadtxt(path, delimiter=",", ndmin=2) if path.endswith(".csv") else np.load(path)
        )
    except (OSError, ValueError, EOFError) as error:
        sys.exit(f"{path}: cannot be read as an array of numbers: {error}")
    if not isinstance(array, np.ndarray) or array.ndim == 0:
        sys.exit(f"{path}: must hold one array, as numpy.save writes it")
    return array


def read(job: dict[str, Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    x, y = load(job["inputs"]), load(job["labels"])
    if len(x) != len(y):
        sys.exit(f"the inputs have {len(x)} rows but the labels have {len(y)}")
    if x.dtype.kind not in "biuf" or (y.dtype.kind not in "biuf" and not job["classes"]):
        sys.exit("the inputs must be numbers, and so must the labels unless the score is accuracy")
    x = x.reshape(len(x), 1) if x.ndim == 1 else x
    y = y.reshape(len(y)) if y.size == len(y) else y
    if y.dtype.kind == "f":
        known = np.isfinite(y.reshape(len(y), -1)).all(axis=1)
        if not known.all():
            print(f"{(~known).sum()} rows have no label and were left out.")
        x, y = x[known], y[known]
    if len(x) < FEWEST_ROWS:
        sys.exit(f"there are {len(x)} labelled rows; a split needs at least {FEWEST_ROWS}")
    if job["classes"]:
        y = y.argmax(axis=1) if y.ndim > 1 else np.unique(y, return_inverse=True)[1]
        if not 1 < y.max() + 1 <= len(y) / 2:
            sys.exit(
                f"the labels have {y.max() + 1} different values in {len(y)} rows, which does not suit accuracy"
            )
    return x, y


def gives_away(column: NDArray[Any], y: NDArray[Any], classes: bool) -> bool:
    known = np.isfinite(column)
    column, y = column[known], y[known]
    if len(column) < FEWEST_ROWS or np.ptp(column) == 0 or np.ptp(y) == 0:
        return False
    values, ranks = np.unique(column, return_inverse=True)
    if len(values) <= len(y) / 4 and len(np.unique(np.c_[ranks, y], axis=0)) == len(values):
        return True
    if classes:  # each class lies in a range of its own
        return bool(np.count_nonzero(np.diff(y[np.lexsort((y, ranks))])) < len(np.unique(y)))
    return bool(abs(np.corrcoef(ranks, np.unique(y, return_inverse=True)[1])[0, 1]) > LEAKING_CORRELATION)


def warn_of_leaks(x: NDArray[Any], y: NDArray[Any], job: dict[str, Any]) -> None:
    sample = np.random.default_rng(0).permutation(len(x))[:MOST_CHECKED_ROWS]
    inputs, labels = x[sample].reshape(len(sample), -1), y[sample].reshape(len(sample), -1).astype(float)
    names = job["names"] or [f"input {i}" for i in range(inputs.shape[1])]
    leaks = [
        name
        for name, column in zip(names, inputs.T)
        if any(gives_away(column.astype(float), label, job["classes"]) for label in labels.T[:10])
    ]
    if leaks:
        print(
            f"Possible label leakage: {', '.join(leaks[:10])} alone gives the label away. "
            "If it would not be known when predicting, go back and leave it out."
        )


def positions(x: NDArray[Any], ordered: bool) -> NDArray[Any]:
    """Places each row between 0 and 1. Rows with the same inputs share a place, and so a part."""
    if ordered:
        return np.arange(len(x)) / len(x)
    seen: dict[int, int] = {}
    groups = np.array([seen.setdefault(hash(row.tobytes()), len(seen)) for row in x])
    if len(seen) < FEWEST_ROWS:
        # With few kinds of row, repeats are the nature of the data.
        groups = np.arange(len(x))
    elif len(seen) < len(x):
        print(
            f"{len(x) - len(seen)} rows repeat the inputs of another; each was kept in the same part as its twin."
        )
    count = groups.max() + 1
    places: NDArray[Any] = np.random.default_rng(0).permutation(count)[groups] / count
    return places


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    x, y = read(job)
    warn_of_leaks(x, y, job)
    part = np.digitize(positions(x, job["ordered"]), [1 - VALIDATION - HOLDOUT, 1 - HOLDOUT])
    shown, hidden = Path(job["shown"]), Path(job["hidden"])
    for number, (name, inputs, labels) in enumerate(
        [("train", shown, shown), ("validation", shown, hidden), ("holdout", hidden, hidden)]
    ):
        rows = np.flatnonzero(part == number)
        if not job["ordered"]:
            # The order of a file that is sorted by its label would give it away.
            rows = np.random.default_rng(number).permutation(rows)
        np.save(inputs / f"X_{name}.npy", x[rows])
        np.save(labels / f"y_{name}.npy", y[rows])


if __name__ == "__main__":
    main()
