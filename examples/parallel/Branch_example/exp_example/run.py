"""Writes the candidate's tour of each map to tours.json."""

import json
import sys
from pathlib import Path

import maps
import strategy

if __name__ == "__main__":
    tours = [list(strategy.find_tour(cities)) for cities in maps.load(sys.argv[1])]
    Path("tours.json").write_text(json.dumps(tours))
