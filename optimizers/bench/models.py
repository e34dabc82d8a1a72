"""Scores scikit-learn models, on the data that it ships, at points of the unit box."""

import json
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor

CANCER = load_breast_cancer(return_X_y=True)
DIABETES = load_diabetes(return_X_y=True)
DIGITS = load_digits(return_X_y=True)


def pick(x: float, values: Sequence[Any]) -> Any:
    return values[int(x * len(values))]


def decades(x: float, low: float, high: float) -> float:
    return float(10 ** (low + x * (high - low)))


def error(model: Any, features: Any, target: Any) -> float:
    """The mean squared error over three folds, which for two classes is the error rate."""
    folds = KFold(3, shuffle=True, random_state=0).split(features)
    errors = [
        model.fit(features[a], target[a]).predict(features[b]) - target[b]
        for a, b in folds
    ]
    return float(np.mean(np.concatenate(errors) ** 2))


def svc(x: list[float]) -> float:
    kernel = pick(x[2], ["sigmoid", "rbf", "poly"])
    model = SVC(
        C=decades(x[0], -2, 4), gamma=decades(x[1], -5, 1), kernel=kernel, max_iter=2000
    )
    return error(model, scale(CANCER[0])[:, : pick(x[3], range(1, 31))], CANCER[1])


def tree(x: list[float]) -> float:
    model = DecisionTreeRegressor(
        ccp_alpha=decades(x[0], -5, -1),
        max_features=0.1 + 0.9 * x[1],
        max_depth=pick(x[2], range(1, 13)),
        min_samples_leaf=pick(x[3], range(1, 41)),
        splitter=pick(x[4], ["best", "random"]),
        criterion=pick(x[5], ["squared_error", "poisson"]),
        random_state=0,
    )
    return error(model, DIABETES[0], DIABETES[1] / DIABETES[1].std())


def ridge(x: list[float]) -> float:
    kernel = pick(x[3], ["laplacian", "poly", "rbf"])
    model = KernelRidge(
        alpha=decades(x[0], -4, 2),
        gamma=decades(x[1], -4, 1),
        coef0=3 * x[2],
        kernel=kernel,
    )
    return error(model, scale(DIABETES[0][:240]), scale(DIABETES[1][:240]))


def svr(x: list[float]) -> float:
    model = SVR(
        C=decades(x[0], -2, 3),
        gamma=decades(x[1], -4, 1),
        epsilon=decades(x[2], -2, 0.3),
        kernel=pick(x[3], ["rbf", "sigmoid", "poly"]),
        max_iter=2000,
    )
    features = scale(DIABETES[0][200:])[:, : pick(x[4], range(1, 11))]
    return error(model, features, scale(DIABETES[1][200:]))


def sgd(x: list[float]) -> float:
    model = SGDClassifier(
        penalty="elasticnet",
        alpha=decades(x[0], -6, 1),
        eta0=decades(x[1], -5, 1),
        l1_ratio=x[2],
        max_iter=pick(x[3], range(1, 11)),
        loss=pick(x[4], ["perceptron", "log_loss", "hinge"]),
        learning_rate=pick(x[5], ["invscaling", "optimal", "constant"]),
        random_state=0,
    )
    return error(model, scale(CANCER[0]), CANCER[1])


def neighbours(x: list[float]) -> float:
    model = KNeighborsClassifier(
        n_neighbors=pick(x[0], range(1, 31)),
        weights=pick(x[3], ["uniform", "distance"]),
        p=pick(x[4], [1, 2]),
        algorithm="kd_tree",
    )
    features = PCA(pick(x[1], range(1, 31))).fit_transform(DIGITS[0][::4])
    return error(model, features / features.std(0) ** x[2], DIGITS[1][::4] % 2)


def boosting(x: list[float]) -> float:
    model = GradientBoostingRegressor(
        n_estimators=10,
        learning_rate=decades(x[0], -2, 0.3),
        subsample=0.2 + 0.8 * x[1],
        max_features=0.1 + 0.9 * x[2],
        max_depth=pick(x[3], range(1, 6)),
        min_samples_leaf=pick(x[4], range(1, 31)),
        criterion=pick(x[5], ["friedman_mse", "squared_error"]),
        random_state=0,
    )
    return error(model, DIABETES[0][:300], scale(DIABETES[1][:300]))


def perceptron(x: list[float]) -> float:
    model = MLPRegressor(
        learning_rate_init=decades(x[0], -4, 0),
        alpha=decades(x[1], -5, 2),
        beta_1=0.99 * x[2],
        hidden_layer_sizes=[pick(x[3], range(1, 25))],
        activation=pick(x[4], ["logistic", "relu", "tanh"]),
        max_iter=15,
        random_state=0,
    )
    return error(model, scale(DIABETES[0][:300]), scale(DIABETES[1][:300]))


def main() -> None:
    warnings.simplefilter("ignore")
    scorers = [svc, tree, ridge, svr, sgd, neighbours, boosting, perceptron]
    models = {scorer.__name__: scorer for scorer in scorers}
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(models[request["model"]](request["point"])), flush=True)


if __name__ == "__main__":
    main()
