"""Packs 26 circles into the unit square."""

import math
import random

COUNT = 26
MARGIN = 1e-12


def grow(centres: list[tuple[float, float]]) -> list[float]:
    """Gives each circle half the way to its nearest neighbour, or the way to a wall."""
    radii = []
    for i, (x, y) in enumerate(centres):
        nearest = min(math.dist((x, y), other) for j, other in enumerate(centres) if j != i)
        radii.append(min(x, y, 1 - x, 1 - y, nearest / 2) - MARGIN)
    return radii


def pack(params: dict[str, float], seed: int) -> list[tuple[float, float, float]]:
    generator = random.Random(seed)
    centres = [((i % 6 + 0.5) / 6, (i // 6 + 0.5) / 5) for i in range(COUNT)]
    radii, shake = grow(centres), params["shake"]
    for _ in range(500):
        trial, i = centres.copy(), generator.randrange(COUNT)
        trial[i] = (generator.gauss(trial[i][0], shake), generator.gauss(trial[i][1], shake))
        trial_radii = grow(trial)
        if min(trial_radii) > 0 and sum(trial_radii) > sum(radii):
            centres, radii = trial, trial_radii
        shake *= params["cooling"]
    return [(x, y, radii[i]) for i, (x, y) in enumerate(centres)]
