"""Measures the predictor by five-fold cross-validation, on dyes that it never saw.

PYTHONPATH=worker/python python testdata/accuracy.py DATA.csv molecule|scaffold SEED [FOLDS TO RUN]
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rdkit import Chem, RDLogger
from rdkit.Chem.Scaffolds import MurckoScaffold

import measurements
from features import Features, featurize
from measurements import COLUMNS, PLAUSIBLE, Dye
from predictor import ABSORPTION, Predictor

FOLDS = 5
DYE, MEASURED, LOW, PREDICTED, HIGH, DOUBTED, FOLD = range(7)


def folds_of(groups: list[str], seed: int) -> np.ndarray:
    """Whole groups, in random order, dealt into folds with about as many dyes each."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order, fold = np.random.default_rng(seed).permutation(len(sizes)), np.zeros(len(sizes), int)
    fold[order] = (np.cumsum(sizes[order]) - 1) * FOLDS // len(groups)
    return fold[group]


def summary(rows: np.ndarray) -> dict[str, float]:
    errors = np.abs(rows[:, PREDICTED] - rows[:, MEASURED])
    covered = (rows[:, LOW] <= rows[:, MEASURED]) & (rows[:, MEASURED] <= rows[:, HIGH])
    _, dye, counts = np.unique(rows[:, DYE], return_inverse=True, return_counts=True)
    figures = {"mae": errors.mean(), "mae_by_dye": np.average(errors, weights=1 / counts[dye]), "coverage": covered.mean()}
    return {"rows": len(rows)} | {name: round(float(value), 3) for name, value in figures.items()}


def predictions(model: Predictor, dye: Dye, features: Features) -> Iterator[tuple[str, list[float]]]:
    pairs, similarity, mol = model.pairs(features), model.nearest(features)[1], Chem.MolFromSmiles(dye.smiles)
    doubted = {row.solvent: bool(model.doubt(mol, row.solvent, similarity)) for row in dye.rows}
    for name in {name for row in dye.rows for name in row.values}:
        rows = [row for row in dye.rows if name in row.values]
        for row, ends in zip(rows, model.models[name].predict(pairs, [row.solvent for row in rows]), strict=True):
            yield name, [row.values[name], *ends.clip(*PLAUSIBLE[name]), doubted[row.solvent]]


def subsets(absorption: np.ndarray) -> dict[str, np.ndarray]:
    others = absorption[:, DYE] != np.bincount(absorption[:, DYE].astype(int)).argmax()
    red = (absorption[:, MEASURED] >= 620) & (absorption[:, MEASURED] <= 750)
    masks = {"without the most measured dye": others, "620-750 nm": red, "620-750 nm, without it": red & others}
    masks |= {"in domain": absorption[:, DOUBTED] == 0, "out of domain": absorption[:, DOUBTED] == 1}
    masks |= {f"fold {fold:.0f}": absorption[:, FOLD] == fold for fold in np.unique(absorption[:, FOLD])}
    return {name: absorption[mask] for name, mask in masks.items()}


def main(data: str, split: str, seed: str, count: str = str(FOLDS)) -> None:
    RDLogger.DisableLog("rdApp.*")
    dyes = measurements.read(Path(data).read_text(encoding="utf-8-sig").splitlines())
    mols = [Chem.MolFromSmiles(dye.smiles) for dye in dyes]
    features = [featurize(mol) for mol in mols]
    groups = [MurckoScaffold.MurckoScaffoldSmiles(mol=mol) if split == "scaffold" else Chem.MolToSmiles(mol) for mol in mols]
    folds = folds_of(groups, int(seed))
    results: dict[str, list[list[float]]] = {name: [] for name in COLUMNS}
    for fold in range(int(count)):
        kept = np.flatnonzero(folds != fold)
        model = Predictor([dyes[i] for i in kept], [features[i] for i in kept], list(COLUMNS))
        for i in np.flatnonzero(folds == fold):
            for name, row in predictions(model, dyes[i], features[i]):
                results[name].append([i, *row, fold])
    tables = {name: np.array(rows) for name, rows in results.items()}
    print(json.dumps({name: summary(rows) for name, rows in (tables | subsets(tables[ABSORPTION])).items()}, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
