"""Reads a table of measured dyes with Deep4Chem's columns."""

import csv
import math
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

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


def read(path: Path) -> list[Dye]:
    dyes: dict[str, Dye] = {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.DictReader(file, restval="")
        for column in ("Chromophore", "Solvent", COLUMNS["absorption_nm"]):
            if column not in (table.fieldnames or []):
                raise SystemExit(f"{path} has no column {column!r}; it must be laid out like the Deep4Chem table")
        for line in table:
            smiles, solvent = canonical(line["Chromophore"].strip()), line["Solvent"].strip()
            try:
                values = {name: float(line.get(column, "").strip() or math.nan) for name, column in COLUMNS.items()}
            except ValueError as problem:
                raise SystemExit(f"{path}, line {table.line_num}: {problem}; write a number, NaN or nothing") from None
            if not smiles:
                raise SystemExit(f"{path}, line {table.line_num}: {line['Chromophore']!r} is not a valid SMILES")
            solvent = canonical(solvent) or solvent
            values = {name: value for name, value in values.items() if PLAUSIBLE[name][0] <= value <= PLAUSIBLE[name][1]}
            row = Row(NEAT if solvent == smiles else solvent, values, line.get("Reference", "").strip())
            dyes.setdefault(smiles, Dye(smiles)).rows.append(row)
    return list(dyes.values())
