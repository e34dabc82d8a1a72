"""Reads a table of measured dyes with Deep4Chem's columns."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from rdkit import Chem

COLUMNS = {
    "absorption_nm": "Absorption max (nm)",
    "emission_nm": "Emission max (nm)",
    "plqy": "Quantum yield",
    "log_epsilon": "log(e/mol-1 dm3 cm-1)",
}
PLAUSIBLE = {"absorption_nm": (100, 3000), "emission_nm": (100, 3000), "plqy": (0, 1), "log_epsilon": (0, 7)}
NEAT = "neat solid"


@dataclass
class Row:
    solvent: str
    values: dict[str, float]
    source: str


@dataclass
class Dye:
    smiles: str
    rows: list[Row] = field(default_factory=list)


@cache
def canonical(smiles: str) -> str:
    """Without stereochemistry, which the predictor does not see; empty if it is no SMILES."""
    mol = Chem.MolFromSmiles(smiles)
    return Chem.MolToSmiles(mol, isomericSmiles=False) if mol else ""


def read(lines: Iterable[str]) -> list[Dye]:
    """Take plain CSV, whose columns and numbers the app has checked."""
    dyes: dict[str, Dye] = {}
    for line in csv.DictReader(lines):
        smiles, solvent = canonical(line["Chromophore"]), canonical(line["Solvent"]) or line["Solvent"]
        if not smiles:
            raise SystemExit(f"the chromophore {line['Chromophore']!r} is not a valid SMILES")
        values = {name: float(line.get(column, "nan")) for name, column in COLUMNS.items()}
        values = {name: value for name, value in values.items() if PLAUSIBLE[name][0] <= value <= PLAUSIBLE[name][1]}
        row = Row(NEAT if solvent == smiles else solvent, values, line.get("Reference", ""))
        dyes.setdefault(smiles, Dye(smiles)).rows.append(row)
    return list(dyes.values())
