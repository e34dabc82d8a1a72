"""Searches the candidate's parameters on the training patients, then predicts the part named."""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import patients
from sklearn.model_selection import KFold

MAX_CONFIGS = 40


def refuse_the_data_set(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and Path(str(arguments[0])).name.startswith(("diabetes_data", "diabetes_target")):
        raise PermissionError("a candidate may learn only from the X and y that fit is given")


def main(part: str) -> None:
    X, y = patients.load("training")
    unseen = patients.load(part)[0]
    sys.addaudithook(refuse_the_data_set)
    import strategy

    def predict(params: dict[str, Any], rows: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        model = strategy.Strategy(params)
        model.fit(X[rows], y[rows])
        return np.ravel(model.predict(inputs))

    def error(params: dict[str, Any]) -> float:
        folds = KFold(5, shuffle=True, random_state=0).split(X)
        return float(np.mean([np.mean((predict(params, fit, X[test]) - y[test]) ** 2) for fit, test in folds]))

    tried = [(error(params), params) for params in strategy.get_search_configs()[:MAX_CONFIGS]]
    tried.sort(key=lambda trial: np.nan_to_num(trial[0], nan=np.inf))
    with open("search_results.csv", "w", newline="") as table:
        csv.writer(table).writerows([("cross_validated_error", "params"), *tried])
    cross_validated, best = tried[0]
    print(f"Chose {best}, with a cross-validated error of {cross_validated:.0f}")
    Path("predictions.json").write_text(json.dumps(predict(best, np.arange(len(y)), unseen).tolist()))


if __name__ == "__main__":
    main(sys.argv[1])
