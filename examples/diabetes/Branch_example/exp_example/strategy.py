"""The model. run.py tries each dict from get_search_configs and keeps the best."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor


def get_search_configs() -> list[dict[str, Any]]:
    return [{"max_depth": depth} for depth in (2, 3, 4, 6)]


class Strategy:
    def __init__(self, params: dict[str, Any]) -> None:
        self.model = DecisionTreeRegressor(max_depth=params["max_depth"], random_state=0)

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.model.fit(X, y)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.model.predict(X))
