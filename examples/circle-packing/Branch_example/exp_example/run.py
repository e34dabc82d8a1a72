"""Runs the candidate with the seed given, and writes circles.json."""

import json
import sys
from pathlib import Path

import strategy

if __name__ == "__main__":
    circles = strategy.pack(json.loads(Path("params.json").read_text()), int(sys.argv[1]))
    Path("circles.json").write_text(json.dumps([[float(number) for number in circle] for circle in circles]))
