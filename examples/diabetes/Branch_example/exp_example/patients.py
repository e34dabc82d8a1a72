"""Splits the 442 patients, the same way every time."""

import numpy as np
from sklearn.datasets import load_diabetes

PARTS = {"training": slice(0, 242), "validation": slice(242, 342), "holdout": slice(342, 442)}


def load(part: str) -> tuple[np.ndarray, np.ndarray]:
    X, y = load_diabetes(return_X_y=True)
    rows = np.random.RandomState(0).permutation(len(y))[PARTS[part]]
    return X[rows], y[rows]
