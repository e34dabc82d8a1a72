"""Cools the glass as params.json says, and writes the spins to spins.json."""

import json
import math
import random
from pathlib import Path

import glass

SWEEPS = 400


def temperatures(hot: float, cold: float, schedule: str) -> list[float]:
    steps = [sweep / (SWEEPS - 1) for sweep in range(SWEEPS)]
    if schedule == "linear":
        return [hot + (cold - hot) * step for step in steps]
    return [hot * math.pow(cold / hot, step) for step in steps]


def anneal(schedule: list[float]) -> list[int]:
    neighbours: list[list[tuple[int, float]]] = [[] for _ in range(glass.SITES)]
    for one, other, strength in glass.bonds():
        neighbours[one].append((other, strength))
        neighbours[other].append((one, strength))
    rng = random.Random(2)
    spins = [rng.choice((-1, 1)) for _ in range(glass.SITES)]
    for temperature in schedule:
        for site, around in enumerate(neighbours):
            cost = 2 * spins[site] * sum(strength * spins[other] for other, strength in around)
            if cost <= 0 or rng.random() < math.exp(-cost / temperature):
                spins[site] = -spins[site]
    return spins


if __name__ == "__main__":
    params = json.loads(Path("params.json").read_text())
    Path("spins.json").write_text(json.dumps(anneal(temperatures(**params))))
