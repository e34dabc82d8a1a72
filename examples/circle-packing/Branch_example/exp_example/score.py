"""Checks circles.json in exact arithmetic, draws it, and prints the sum of the radii."""

import json
import math
import sys
from fractions import Fraction
from itertools import combinations
from pathlib import Path

COUNT = 26


def read() -> list[list[Fraction]]:
    circles = json.loads(Path("circles.json").read_text(), parse_int=float)
    if len(circles) != COUNT or any(len(circle) != 3 for circle in circles):
        sys.exit(f"there must be {COUNT} circles, each as x, y and radius")
    if not all(isinstance(number, float) and math.isfinite(number) for circle in circles for number in circle):
        sys.exit("every coordinate and radius must be a finite number")
    return [[Fraction(number) for number in circle] for circle in circles]


def check(circles: list[list[Fraction]]) -> None:
    for i, (x, y, radius) in enumerate(circles):
        if not 0 <= radius <= min(x, y, 1 - x, 1 - y):
            sys.exit(f"circle {i} leaves the square or has a negative radius")
    for (i, (x, y, r)), (j, (u, v, s)) in combinations(enumerate(circles), 2):
        if (x - u) ** 2 + (y - v) ** 2 < (r + s) ** 2:
            sys.exit(f"circles {i} and {j} overlap, by about {r + s - math.hypot(x - u, y - v):.1e}")


def draw(circles: list[list[Fraction]]) -> None:
    shapes = "".join(f'<circle cx="{x * 500.0:.2f}" cy="{y * 500.0:.2f}" r="{r * 500.0:.2f}"/>' for x, y, r in circles)
    Path("packing.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="500" viewBox="0 0 500 500">'
        f'<rect width="500" height="500" fill="white" stroke="black"/><g fill="#4c9a6a">{shapes}</g></svg>'
    )


def main() -> None:
    circles = read()
    check(circles)
    draw(circles)
    radii = [radius for _, _, radius in circles]
    metrics = {"smallest_radius": float(min(radii)), "largest_radius": float(max(radii))}
    print(json.dumps({"fitness": float(sum(radii)), "metrics": metrics}))


if __name__ == "__main__":
    main()
