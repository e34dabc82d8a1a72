"""Writes the example's three tables."""

import math
import random
from pathlib import Path

NOISE = 0.05


def acceleration(angle: float, speed: float, current: float) -> float:
    return -4.2 * math.sin(angle) - 0.6 * speed * abs(speed) + 1.5 * current / (1 + angle**2)


def write(table: Path, rows: int, reach: float) -> None:
    generator = random.Random(table.name)
    lines = ["angle,speed,current,acceleration"]
    for _ in range(rows):
        state = [round(generator.uniform(-reach, reach), 3) for _ in range(3)]
        lines.append(",".join(map(str, [*state, round(generator.gauss(acceleration(*state), NOISE), 3)])))
    table.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    hidden = Path(__file__).resolve().parent
    write(hidden.parent / "Branch_example/exp_example/data/training.csv", 200, reach=2)
    write(hidden / "validation.csv", 100, reach=2)
    write(hidden / "holdout.csv", 100, reach=3)
