"""Prints the energy per site of the spins in spins.json."""

import json
from pathlib import Path

import glass

spins = json.loads(Path("spins.json").read_text())
if len(spins) != glass.SITES or set(spins) - {-1, 1}:
    raise SystemExit(f"spins.json must hold {glass.SITES} values, each -1 or 1")
energy = -sum(strength * spins[one] * spins[other] for one, other, strength in glass.bonds())
print(f"Best metric: {energy / glass.SITES}")
