"""The bundled predictor. As a program it trains one: predictor.py < DATA.csv > MODEL."""

import os
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rdkit import Chem, RDConfig, RDLogger

import measurements
from features import CONJUGATED, FRONTIER, WHOLE, Features, Shelf, featurize
from kernel import Pairs
from measurements import COLUMNS, PLAUSIBLE, Dye
from regression import Regression

ABSORPTION = "absorption_nm"
FEWEST_DYES, MOST_DYES = 20, 20_000  # memory grows with the square of the number
FAMILIAR_SIMILARITY = 0.4
FAMILIAR_SOLVENT_ROWS = 20


class Predictor:
    def __init__(self, dyes: list[Dye], features: list[Features], names: list[str]) -> None:
        self.dyes = dyes
        self.elements = {atom for dye in dyes for atom in elements(Chem.MolFromSmiles(dye.smiles, sanitize=False))}
        self.shelves = [Shelf([one.bags[bag] for one in features]) for bag in (WHOLE, CONJUGATED, FRONTIER)]
        numbers = np.array([one.numbers for one in features])
        self.centre, self.spread = numbers.mean(axis=0), numbers.std(axis=0) + 1e-6
        self.numbers = self.standard(numbers)
        pairs = Pairs(self.numbers, self.numbers, self.shelves[CONJUGATED].among(), self.shelves[FRONTIER].among())
        self.models = {}
        for name in names:
            print(f"Learning {COLUMNS[name]}", file=sys.stderr, flush=True)
            self.models[name] = Regression(name, dyes, pairs)

    @staticmethod
    def load(path: Path) -> "Predictor":
        """Read what train wrote to the user's own cache. No project can supply this file."""
        return pickle.loads(path.read_bytes())

    def standard(self, numbers: np.ndarray) -> np.ndarray:
        return ((numbers - self.centre) / self.spread).clip(-5, 5).astype(np.float32)

    def pairs(self, features: Features) -> Pairs:
        conjugated, frontier = (self.shelves[bag].to(features.bags[bag])[None] for bag in (CONJUGATED, FRONTIER))
        return Pairs(self.standard(np.array([features.numbers])), self.numbers, conjugated, frontier)

    def nearest(self, features: Features) -> tuple[Dye, float]:
        members = self.models[ABSORPTION].members
        similarities = self.shelves[WHOLE].to(features.bags[WHOLE])[members]
        return self.dyes[members[similarities.argmax()]], float(similarities.max())

    def doubt(self, mol: Chem.Mol, solvent: str, similarity: float) -> str:
        """Why a prediction is out of the domain, if it is."""
        if strange := elements(mol) - self.elements:
            return f"no measured dye contains {', '.join(sorted(strange))}"
        if self.models[ABSORPTION].solvents[solvent] < FAMILIAR_SOLVENT_ROWS:
            return f"fewer than {FAMILIAR_SOLVENT_ROWS} absorptions were measured in this solvent"
        if similarity < FAMILIAR_SIMILARITY:
            return f"no measured dye is {FAMILIAR_SIMILARITY} similar to it"
        return ""

    def report(self, mol: Chem.Mol, solvent: str) -> dict[str, object]:
        mol = Chem.MolFromSmiles(Chem.MolToSmiles(mol, isomericSmiles=False))
        features, solvent = featurize(mol), measurements.canonical(solvent)
        pairs = self.pairs(features)
        values = {name: model.predict(pairs, [solvent])[0].clip(*PLAUSIBLE[name]) for name, model in self.models.items()}
        if "emission_nm" in values:  # no dye emits to the blue of where it absorbs
            values["emission_nm"] = np.maximum(values["emission_nm"], values[ABSORPTION])
        dye, similarity = self.nearest(features)
        row = max((row for row in dye.rows if ABSORPTION in row.values), key=lambda row: row.solvent == solvent)
        return {
            "values": {name: ends.round(1 if name.endswith("_nm") else 3).tolist() for name, ends in values.items()},
            "nearest": {
                "smiles": dye.smiles,
                "similarity": round(similarity, 3),
                "absorption_nm": row.values[ABSORPTION],
                "solvent": row.solvent,
                "source": row.source,
            },
            "synthesizability": synthesizability(mol),
            "doubt": self.doubt(mol, solvent, similarity),
        }


def elements(mol: Chem.Mol) -> set[str]:
    return {mol.GetAtomWithIdx(i).GetSymbol() for i in range(mol.GetNumAtoms())}


def synthesizability(mol: Chem.Mol) -> float:
    """Ertl and Schuffenhauer's score as RDKit ships it: from 1, easy, to 10."""
    if (folder := os.path.join(RDConfig.RDContribDir, "SA_Score")) not in sys.path:
        sys.path.append(folder)
    import sascorer

    return round(sascorer.calculateScore(mol), 2)


def train(lines: Iterable[str]) -> Predictor:
    RDLogger.DisableLog("rdApp.*")
    dyes = measurements.read(lines)
    names = [name for name in COLUMNS if sum(any(name in row.values for row in dye.rows) for dye in dyes) >= FEWEST_DYES]
    if ABSORPTION not in names or len(dyes) > MOST_DYES:
        raise SystemExit(f"the table must hold the absorption of {FEWEST_DYES} to {MOST_DYES} dyes")
    print(f"Describing {len(dyes)} dyes", file=sys.stderr, flush=True)
    features = [featurize(Chem.MolFromSmiles(dye.smiles)) for dye in dyes]
    return Predictor(dyes, features, names)


if __name__ == "__main__":
    import predictor  # so that the saved classes are not those of __main__

    pickle.dump(predictor.train(line.decode() for line in sys.stdin.buffer), sys.stdout.buffer)
