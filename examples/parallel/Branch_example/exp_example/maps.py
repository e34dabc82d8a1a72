"""Makes a map of random cities from each seed in a file."""

import random
from pathlib import Path

CITIES = 200


def load(seeds: str) -> list[list[tuple[float, float]]]:
    generators = [random.Random(int(seed)) for seed in Path(seeds).read_text().split()]
    return [[(generator.random(), generator.random()) for _ in range(CITIES)] for generator in generators]
