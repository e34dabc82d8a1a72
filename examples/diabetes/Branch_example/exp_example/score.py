"""Prints the mean squared error of predictions.json on the part named."""

import json
import sys
from pathlib import Path

import numpy as np
import patients

# Ten measurements explain about half of the variance. Far more means that the answers were looked up.
LOWEST_CREDIBLE_ERROR = 1500


def main(part: str) -> None:
    y = patients.load(part)[1]
    predicted = np.array(json.loads(Path("predictions.json").read_text()), dtype=float)
    if predicted.shape != y.shape or not np.isfinite(predicted).all():
        sys.exit(f"predict must return {len(y)} finite numbers")
    error = float(np.mean((predicted - y) ** 2))
    if error < LOWEST_CREDIBLE_ERROR:
        sys.exit("the predictions are too good to have come from the training patients")
    print(json.dumps({"fitness": error, "metrics": {"r2": 1 - error / float(np.var(y))}}))


if __name__ == "__main__":
    main(sys.argv[1])
