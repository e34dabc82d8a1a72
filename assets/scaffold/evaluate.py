"""Scores one set of parameters. Replace score() with your own experiment."""

import json
from pathlib import Path


def score(params: dict[str, object]) -> float:
    return sum((value - 1) ** 2 for value in params.values() if isinstance(value, (int, float)))


if __name__ == "__main__":
    print("Best metric:", score(json.loads(Path("params.json").read_text(encoding="utf-8"))))
