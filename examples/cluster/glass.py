"""A spin glass: a square lattice that wraps around, with random couplings."""

import random

SIDE = 24
SITES = SIDE * SIDE


def bonds() -> list[tuple[int, int, float]]:
    """Return the two sites and the strength of each bond, the same every time."""
    rng = random.Random(1)
    return [
        (site, neighbour, rng.gauss(0, 1))
        for site in range(SITES)
        for neighbour in (site - site % SIDE + (site + 1) % SIDE, (site + SIDE) % SITES)
    ]
