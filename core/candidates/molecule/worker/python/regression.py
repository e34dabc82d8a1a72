"""The model of one property: a dye's own value, its solvent's shift, and an interval."""

from collections import Counter

import numpy as np

from kernel import Pairs, learn, regress
from measurements import NEAT, Dye

COVERAGE = 0.9
NEIGHBOURS = 5
TUNING_DYES = 1600
SERIES = 60  # neighbouring rows come from one paper, and tuning should see such relatives together
SOLVENT_PRIOR = 10  # rows that say a solvent shifts nothing


class Regression:
    """Predicts value(dye) + shift(solvent) * (1 + sensitivity(dye)). Wavelengths are taken in logarithms."""

    def __init__(self, name: str, dyes: list[Dye], pairs: Pairs) -> None:
        rows = [(i, row.solvent, row.values[name]) for i, dye in enumerate(dyes) for row in dye.rows if name in row.values]
        self.members, owner = np.unique([row[0] for row in rows], return_inverse=True)
        solvents, values = [row[1] for row in rows], np.array([row[2] for row in rows])
        self.logarithmic, self.solvents = name.endswith("_nm"), Counter(solvents)
        values = np.log(values) if self.logarithmic else values
        self.centre, self.spread = values.mean(), values.std() + 1e-9
        values = (values - self.centre) / self.spread
        shifts = self.fit_shifts(owner, solvents, values)
        polarities = np.where(np.array(solvents) == NEAT, 0, shifts)

        pairs = pairs.within(self.members)
        sample = np.flatnonzero(np.arange(len(self.members)) // SERIES % -(-len(self.members) // TUNING_DYES) == 0)
        self.kernel = learn(pairs.within(sample), mean_by(owner, values - shifts)[sample])
        covariance = self.kernel(pairs)
        slopes, unseen_slopes = self.fit_sensitivity(covariance, owner, polarities, values - shifts)
        self.targets = mean_by(owner, values - shifts - polarities * slopes[owner])
        self.dual, unseen = regress(covariance, self.kernel.noise, self.targets)
        np.fill_diagonal(covariance, 0)
        errors = values - shifts - unseen[owner] - polarities * unseen_slopes[owner]
        self.calibrate(self.doubts(covariance, unseen)[owner], np.abs(errors))

    def fit_shifts(self, owner: np.ndarray, solvents: list[str], values: np.ndarray) -> np.ndarray:
        names, solvent = np.unique(solvents, return_inverse=True)
        shifts = np.zeros(len(names))
        for _ in range(20):
            rest = values - mean_by(owner, values - shifts[solvent])[owner]
            shifts = np.bincount(solvent, rest) / (np.bincount(solvent) + SOLVENT_PRIOR)
            shifts -= shifts[solvent].mean()
        self.shifts = dict(zip(names.tolist(), shifts.tolist(), strict=True))
        return shifts[solvent]

    def fit_sensitivity(
        self, covariance: np.ndarray, owner: np.ndarray, polarities: np.ndarray, values: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Learn from dyes measured in several solvents. Return every dye's slope, as fitted and as if left out."""
        centred = polarities - mean_by(owner, polarities)[owner]
        leverage = np.bincount(owner, centred**2)
        varied = np.flatnonzero(leverage > 1e-6)
        self.sensitivity_dual, left_out = np.zeros(len(covariance), np.float32), np.zeros(0)
        if len(varied):
            slopes = np.bincount(owner, centred * values)[varied] / leverage[varied]
            scatter = np.mean((values - mean_by(owner, values)[owner])[leverage[owner] > 1e-6] ** 2)
            noise = 0.05 + scatter / leverage[varied] / 2
            self.sensitivity_dual[varied], left_out = regress(covariance[varied][:, varied], noise, slopes)
        fitted = covariance @ self.sensitivity_dual
        unseen = fitted.copy()
        unseen[varied] = left_out
        return fitted, unseen

    def doubts(self, covariance: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Signs of a large error: how far the nearest dyes are, and how much they disagree."""
        nearest = np.argpartition(covariance, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
        distance = 1 - np.take_along_axis(covariance, nearest, axis=1) / self.kernel.weights.sum()
        disagreement = np.abs(self.targets[nearest] - predicted[:, None]).mean(axis=1)
        signs = [distance.min(axis=1) + 0.01, distance.mean(axis=1) + 0.01, disagreement + 0.02]
        return np.column_stack([np.ones(len(predicted)), *np.log(signs)])

    def calibrate(self, doubts: np.ndarray, errors: np.ndarray) -> None:
        """Fit the size of left-out errors, then widen it until it covers enough of them."""
        self.doubt_weights = np.linalg.lstsq(doubts, np.log(errors + 0.02), rcond=None)[0]
        self.doubt_weights[0] += np.log(np.quantile(errors / np.exp(doubts @ self.doubt_weights), COVERAGE) + 1e-9)

    def predict(self, pairs: Pairs, solvents: list[str]) -> np.ndarray:
        """For one dye, a row for each solvent: the low end, the prediction and the high end."""
        covariance = self.kernel(pairs)[:, self.members]
        own, shift = covariance @ self.dual, np.array([self.shifts.get(solvent, 0.0) for solvent in solvents])
        value = own + shift + np.where(np.array(solvents) == NEAT, 0, shift) * (covariance @ self.sensitivity_dual)
        width = np.exp(self.doubts(covariance, own) @ self.doubt_weights)
        ends = self.centre + self.spread * (value[:, None] + width * np.array([-1, 0, 1]))
        return np.exp(ends) if self.logarithmic else ends


def mean_by(owner: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(owner, values) / np.bincount(owner)
