"""Scores the saved predictions against the hidden labels: score.py validation|holdout METRIC."""

import json
import os
import sys
from pathlib import Path

import numpy as np


def main(part: str, metric: str) -> None:
    truth = np.load(Path(os.environ["CULTIVAR_PROJECT"], "hidden", f"y_{part}.npy")).astype(float)
    predicted = np.load("predictions.npy", allow_pickle=False).astype(float)
    if predicted.squeeze().shape != truth.squeeze().shape:
        sys.exit(f"predict() returned the shape {predicted.shape}; it must be {truth.shape}")
    if not np.isfinite(predicted).all():
        sys.exit("predict() returned NaN or infinity")
    error = predicted.reshape(truth.shape) - truth
    scores = {
        "rmse": np.sqrt(np.mean(error**2)),
        "mae": np.mean(np.abs(error)),
        "accuracy": np.mean(error == 0),
    }
    print(json.dumps({"fitness": float(scores[metric])}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
