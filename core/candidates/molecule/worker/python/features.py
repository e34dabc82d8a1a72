"""What the predictor sees of a dye, and how alike two dyes are."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors
from scipy import sparse

import huckel
import ppp

MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2)
DONORS = ["[NX3;!$(N[C,S]=[O,S]);!$(N=*)]-a", "[OX2]-a", "[O-]-[a,$(C=C)]", "s", "[nX3]"]
ACCEPTORS = ["C#N", "[N+](=O)[O-]", "[#6]=O", "[#6]=S", "[BX3]", "[nX2]", "C=C(C#N)C#N"]
OTHERS = ["C=!@C", "C#C", "N=N", "[BX4]", "[n+,N+,o+,O+,s+;!$(*[O-]);!X4;!$(*B)]", "[F,Cl,Br,I]", "[Si,P]"]
GROUPS = [Chem.MolFromSmarts(smarts) for smarts in DONORS + ACCEPTORS + OTHERS]
# Three bags of atom environments: all of them, those in the pi system, and those
# weighted by the frontier orbitals.
WHOLE, CONJUGATED, FRONTIER = range(3)
FARTHEST = 60  # bonds; it stands for the distance to a counter-ion too

Bag = dict[int, float]


@dataclass
class Features:
    bags: tuple[Bag, Bag, Bag]
    numbers: list[float]


def electronic(mol: Chem.Mol) -> tuple[list[float], list[float], set[int]]:
    """Numbers that describe the pi system, each atom's share of its frontier orbitals, and its atoms."""
    frontier = np.zeros(mol.GetNumAtoms())
    if (system := huckel.find(mol)) is None:
        return [0.0] * 2 * huckel.SUMMARY_SIZE + ppp.COLOURLESS, frontier.tolist(), set()
    distances = np.minimum(Chem.GetDistanceMatrix(mol), FARTHEST)
    within = distances[np.ix_(system.members, system.members)]
    plain, _ = huckel.describe(huckel.plain(system), system.filled, within)
    relaxed, frontier[system.members] = huckel.describe(huckel.relaxed(system), system.filled, within)
    return plain + relaxed + ppp.describe(mol, system, distances), frontier.tolist(), set(system.members.tolist())


def featurize(mol: Chem.Mol) -> Features:
    numbers, density, members = electronic(mol)
    output = rdFingerprintGenerator.AdditionalOutput()
    output.AllocateBitInfoMap()
    MORGAN.GetSparseCountFingerprint(mol, additionalOutput=output)
    places = output.GetBitInfoMap()
    conjugated = {key: sum(atom in members for atom, _ in found) ** 0.5 for key, found in places.items()}
    frontier = {key: sum(density[atom] for atom, _ in found) ** 0.5 for key, found in places.items() if found[0][1] < 2}
    numbers += [np.log1p(len(members)), np.log1p(mol.GetNumAtoms()), Chem.GetFormalCharge(mol)]
    numbers += [rdMolDescriptors.CalcNumAromaticRings(mol) ** 0.5, rdMolDescriptors.CalcTPSA(mol) ** 0.5]
    for group in GROUPS:
        atoms = {match[0] for match in mol.GetSubstructMatches(group)}
        numbers += [len(atoms) ** 0.5, sum(density[atom] for atom in atoms) ** 0.5]
    return Features((dict.fromkeys(places, 1.0), notable(conjugated), notable(frontier)), numbers)


def notable(bag: Bag) -> Bag:
    return {key: value for key, value in bag.items() if value > 0.01}


class Shelf:
    """One bag for each measured dye, with Tanimoto similarities to them."""

    def __init__(self, bags: list[Bag]) -> None:
        keys = np.fromiter((key for bag in bags for key in bag), np.int64)
        values = np.fromiter((value for bag in bags for value in bag.values()), np.float32)
        known, columns = np.unique(keys, return_inverse=True)
        self.columns = {key: column for column, key in enumerate(known.tolist())}
        self.matrix = sparse.csr_matrix((values, columns, np.cumsum([0, *map(len, bags)])), (len(bags), len(known))).tocsc()
        self.norms = np.asarray(self.matrix.power(2).sum(axis=1)).ravel() + np.float32(1e-6)

    def to(self, bag: Bag) -> np.ndarray:
        shared = [key for key in bag if key in self.columns]
        dots = self.matrix[:, [self.columns[key] for key in shared]] @ np.array([bag[key] for key in shared], np.float32)
        return dots / (self.norms + sum(value * value for value in bag.values()) - dots)

    def among(self) -> np.ndarray:
        common = np.diff(self.matrix.indptr) > len(self.norms) / 25  # these multiply faster as dense
        dense, rare = self.matrix[:, common].toarray(), self.matrix[:, ~common]
        dots = dense @ dense.T + (rare @ rare.T).toarray()
        dots /= self.norms[:, None] + self.norms - dots
        return dots
