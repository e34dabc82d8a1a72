"""Prints the mean length of the tours in tours.json."""

import json
import math
import statistics
import sys
from pathlib import Path

import maps


def length(cities: list[tuple[float, float]], tour: list[int]) -> float:
    if sorted(tour) != list(range(len(cities))):
        sys.exit(f"a tour must list each of the {len(cities)} cities once")
    return sum(math.dist(cities[tour[i - 1]], cities[city]) for i, city in enumerate(tour))


def main(seeds: str) -> None:
    all_maps, tours = maps.load(seeds), json.loads(Path("tours.json").read_text())
    if len(tours) != len(all_maps):
        sys.exit("there must be one tour for each map")
    lengths = [length(cities, tours[i]) for i, cities in enumerate(all_maps)]
    print(json.dumps({"fitness": statistics.fmean(lengths), "metrics": {"longest": max(lengths)}}))


if __name__ == "__main__":
    main(sys.argv[1])
