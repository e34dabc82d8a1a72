"""Measures the predictor on dyes that it never saw.

    PYTHONPATH=../worker/python python accuracy.py DATA.csv molecule|scaffold SEED...
"""

import json
import sys
from pathlib import Path

import numpy as np
from rdkit import Chem, RDLogger
from rdkit.Chem.Scaffolds import MurckoScaffold

import measurements
from features import Features, featurize
from measurements import COLUMNS, PLAUSIBLE, Dye
from predictor import ABSORPTION, Predictor

HELD_OUT = 0.2


def held_out(groups: list[str], seed: int) -> np.ndarray:
    """Whole groups, in random order, until they hold a fifth of the dyes."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    return np.isin(group, order[np.cumsum(sizes[order]) <= HELD_OUT * len(groups)])


def summary(rows: np.ndarray) -> dict[str, float]:
    measured, low, predicted, high = rows[:, :4].T
    covered = (low <= measured) & (measured <= high)
    return {"rows": len(rows), "mae": round(np.abs(predicted - measured).mean(), 3), "coverage": round(covered.mean(), 3)}


def measure(model: Predictor, tests: list[tuple[Dye, Features]]) -> dict[str, dict[str, float]]:
    results: dict[str, list[list[float]]] = {name: [] for name in model.models}
    for dye, features in tests:
        pairs, similarity, mol = model.pairs(features), model.nearest(features)[1], Chem.MolFromSmiles(dye.smiles)
        for row in dye.rows:
            doubted = bool(model.doubt(mol, row.solvent, similarity))
            for name, value in row.values.items():
                results[name].append([value, *model.models[name].predict(pairs, row.solvent).clip(*PLAUSIBLE[name]), doubted])
    tables = {name: np.array(rows) for name, rows in results.items()}
    absorption = tables[ABSORPTION]
    tables["620-750 nm"] = absorption[(absorption[:, 0] >= 620) & (absorption[:, 0] <= 750)]
    tables["in domain"], tables["out of domain"] = absorption[absorption[:, 4] == 0], absorption[absorption[:, 4] == 1]
    return {name: summary(rows) for name, rows in tables.items()}


def main(data: str, split: str, *seeds: str) -> None:
    RDLogger.DisableLog("rdApp.*")
    dyes = measurements.read(Path(data))
    mols = [Chem.MolFromSmiles(dye.smiles) for dye in dyes]
    features = [featurize(mol) for mol in mols]
    groups = [MurckoScaffold.MurckoScaffoldSmiles(mol=mol) for mol in mols] if split == "scaffold" else [dye.smiles for dye in dyes]
    for seed in seeds:
        test = held_out(groups, int(seed))
        kept = np.flatnonzero(~test)
        model = Predictor([dyes[i] for i in kept], [features[i] for i in kept], list(COLUMNS))
        print(json.dumps({"seed": seed, **measure(model, [(dyes[i], features[i]) for i in np.flatnonzero(test)])}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
