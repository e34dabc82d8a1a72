"""Gaussian-process regression over dyes."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

LOG_SCALE_PRIOR = -2.8


@dataclass
class Pairs:
    """Two sets of dyes: the descriptors of each, and their two similarities."""

    left: np.ndarray
    right: np.ndarray
    conjugated: np.ndarray
    frontier: np.ndarray

    def within(self, some: np.ndarray) -> "Pairs":
        return Pairs(self.left[some], self.right[some], self.conjugated[some][:, some], self.frontier[some][:, some])


@dataclass
class Kernel:
    """The similarities, alone and times a Matérn kernel of the descriptors, plus noise."""

    weights: np.ndarray
    scales: np.ndarray

    @classmethod
    def at(cls, logs: np.ndarray) -> "Kernel":
        values = np.exp(logs).astype(np.float32)
        return cls(values[:6], values[6:])

    @property
    def noise(self) -> float:
        return float(self.weights[-1])

    def parts(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        left, right = pairs.left * self.scales, pairs.right * self.scales
        distance = (-2 * left) @ right.T
        distance += (left**2).sum(axis=1)[:, None]
        distance += (right**2).sum(axis=1)
        np.sqrt(distance.clip(0, out=distance), out=distance)
        decay = np.exp(-distance)
        distance += 1
        distance *= decay
        return distance, decay, self.weights[2] * pairs.conjugated + self.weights[3] * pairs.frontier + self.weights[4]

    def __call__(self, pairs: Pairs) -> np.ndarray:
        matern, _, covariance = self.parts(pairs)
        covariance *= matern
        covariance += self.weights[0] * pairs.conjugated
        covariance += self.weights[1] * pairs.frontier
        return covariance


def inverse_factor(covariance: np.ndarray, noise: float | np.ndarray) -> np.ndarray:
    """The W for which W.T @ W inverts the covariance with its noise."""
    noisy = covariance.copy()
    noisy[np.diag_indices(len(noisy))] += noise
    factor = linalg.cholesky(noisy.T, lower=True, overwrite_a=True, check_finite=False)
    return linalg.lapack.strtri(factor, lower=True, overwrite_c=True)[0]


def regress(covariance: np.ndarray, noise: float | np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The dual weights, and what each dye would be predicted to be if it were left out."""
    factor = inverse_factor(covariance, noise)
    dual = factor.T @ (factor @ targets.astype(np.float32))
    return dual, targets - dual / np.einsum("ij,ij->j", factor, factor)


def learn(pairs: Pairs, targets: np.ndarray) -> Kernel:
    """Choose the kernel that makes the targets most likely."""
    from scipy import optimize  # slow to import, and a run does not need it

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        kernel = Kernel.at(logs)
        matern, decay, factor = kernel.parts(pairs)
        root = inverse_factor(kernel(pairs), kernel.noise)
        slack = root.T @ root
        dual = slack @ targets.astype(np.float32)
        slack -= np.outer(dual, dual)
        damped, pull, scaled = slack * matern, slack * factor * decay, pairs.left * kernel.scales
        by_weight = [np.vdot(a, b) for a in (slack, damped) for b in (pairs.conjugated, pairs.frontier)]
        by_weight += [damped.sum(), slack.trace()]
        by_scale = (scaled * (pull @ scaled)).sum(axis=0) - (scaled**2).T @ pull.sum(axis=1)
        offset = logs[6:] - LOG_SCALE_PRIOR
        value = (dual @ targets + offset @ offset) / 2 - np.log(root.diagonal()).sum()
        return float(value), np.concatenate([np.array(by_weight) * kernel.weights / 2, by_scale + offset])

    count = pairs.left.shape[1]
    start = np.array([-3.5, -3.5, -2.5, -2.5, -0.5, -3.5] + [LOG_SCALE_PRIOR] * count)
    bounds = [(-7.0, 1.0)] * 5 + [(-5.5, 1.0)] + [(-6.0, 0.0)] * count
    return Kernel.at(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxfun": 20}).x)
