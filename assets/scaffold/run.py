"""Trains the strategy and saves its predictions: run.py validation|holdout. It never sees their labels."""

import os
import sys
from pathlib import Path

import numpy as np
from strategy import Strategy


def main(part: str) -> None:
    folder = Path("data") if part == "validation" else Path(os.environ["CULTIVAR_PROJECT"], "hidden")
    model = Strategy()
    model.fit(np.load("data/X_train.npy"), np.load("data/y_train.npy"))
    np.save("predictions.npy", np.asarray(model.predict(np.load(folder / f"X_{part}.npy"))))


if __name__ == "__main__":
    main(sys.argv[1])
