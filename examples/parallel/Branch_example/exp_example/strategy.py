"""Plans a round trip."""

import math


def find_tour(cities: list[tuple[float, float]]) -> list[int]:
    tour, left = [0], list(range(1, len(cities)))
    while left:
        nearest = min(left, key=lambda city: math.dist(cities[tour[-1]], cities[city]))
        left.remove(nearest)
        tour.append(nearest)
    return tour
