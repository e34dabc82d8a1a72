"""Hückel frontier orbitals: a little physics for dyes unlike any that were measured."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem

# By element and electrons given to the pi system: the Coulomb offset h and the
# resonance factor k against carbon, in units of beta.
PARAMETERS = {
    (5, 0): (-0.45, 0.73),
    (6, 1): (0.0, 1.0),
    (7, 1): (0.51, 1.02),
    (7, 2): (1.37, 0.89),
    (8, 1): (0.97, 1.06),
    (8, 2): (2.09, 0.66),
    (9, 2): (2.71, 0.52),
    (15, 1): (0.19, 0.77),
    (16, 1): (0.46, 0.81),
    (16, 2): (1.11, 0.69),
    (17, 2): (1.48, 0.62),
    (34, 1): (0.3, 0.7),
    (34, 2): (1.0, 0.6),
    (35, 2): (1.4, 0.4),
    (53, 2): (1.3, 0.3),
}
SUMMARY_SIZE = 15
MOST_MATCHES = 10_000
UNSATURATED = Chem.MolFromSmarts("[a,$(*=*),$(*#*),C+,C-;!$([S,P;X4])]")
CROWDED = Chem.MolFromSmarts("[D3;R](~[D3])-!@[D3]")
HINGE = Chem.MolFromSmarts("[D3;R]-!@[D3;R]")


@dataclass
class System:
    """The conjugated atoms of a molecule. The arrays have one entry, or one row and column, for each."""

    members: np.ndarray
    electrons: np.ndarray
    offsets: np.ndarray
    resonance: np.ndarray  # of each bond, and 0 between atoms that have none
    hinges: np.ndarray  # 1 for a bond between two rings
    crowding: np.ndarray  # how many groups beside a bond twist it
    filled: int  # orbitals


def site(atom: Chem.Atom, unsaturated: bool) -> tuple[int, float, float] | None:
    """An atom's pi electrons, h and k, or None if it takes no part."""
    element, charge, links = atom.GetAtomicNum(), atom.GetFormalCharge(), atom.GetTotalDegree()
    if element == 6:
        return (1 - charge, 0.0, 1.0) if unsaturated else None
    multiple = atom.GetTotalValence() > links
    electrons = 0 if element == 5 else 1 if multiple else 2
    if (element, electrons) not in PARAMETERS or links > 3:
        return None
    # An iminium or oxonium is the same site as the amine or ether at the dye's other end.
    kind = 2 if charge > 0 and multiple else 1 if charge < 0 and links == 1 else electrons
    h, k = PARAMETERS.get((element, kind), PARAMETERS[element, electrons])
    return electrons, h, k


def find(mol: Chem.Mol) -> System | None:
    """The pi system, if it has both filled and empty orbitals."""
    unsaturated = {i for (i,) in mol.GetSubstructMatches(UNSATURATED, maxMatches=MOST_MATCHES)}
    adjacency = Chem.GetAdjacencyMatrix(mol)
    beside = adjacency[sorted(unsaturated)].any(axis=0)
    found = {i: site(mol.GetAtomWithIdx(i), i in unsaturated) for i in np.flatnonzero(beside).tolist()}
    sites = {i: s for i, s in found.items() if s}
    members = np.array(list(sites), dtype=int)
    electrons, offsets, factors = np.array(list(sites.values())).reshape(-1, 3).T
    filled = int(electrons.sum() + 1) // 2
    if not 0 < filled < len(members):
        return None
    inside = np.ix_(members, members)
    hinges, crowding = (bonds_matching(mol, pattern)[inside] for pattern in (HINGE, CROWDED))
    return System(members, electrons, offsets, adjacency[inside] * np.outer(factors, factors), hinges, crowding, filled)


def bonds_matching(mol: Chem.Mol, pattern: Chem.Mol) -> np.ndarray:
    """How often each bond joins the first and the last atom of a pattern."""
    counts = np.zeros((mol.GetNumAtoms(),) * 2)
    for match in mol.GetSubstructMatches(pattern, maxMatches=MOST_MATCHES):
        counts[match[0], match[-1]] += 1
    return counts + counts.T


def density(hamiltonian: np.ndarray, filled: int) -> np.ndarray:
    """Bond orders, with each atom's electrons on the diagonal."""
    occupied = np.linalg.eigh(hamiltonian)[1][:, :filled]
    return 2 * occupied @ occupied.T


def plain(system: System) -> np.ndarray:
    return -np.diag(system.offsets) - system.resonance


def relaxed(system: System) -> np.ndarray:
    """The Hamiltonian once rings have twisted, and bond lengths have followed their orders."""
    hamiltonian, twisted = plain(system), system.resonance * 0.85**system.hinges * 0.9**system.crowding
    for _ in range(2):
        orders = density(hamiltonian, system.filled)
        charges = np.clip(system.electrons.clip(1, 2) - orders.diagonal(), -1, 1)
        hamiltonian = -np.diag(system.offsets + 0.35 * charges) - twisted * np.exp(0.55 * (orders - 2 / 3))
    return hamiltonian


def gap(mol: Chem.Mol) -> float:
    """From the highest filled orbital to the lowest empty one, or 0 without a pi system."""
    if (system := find(mol)) is None:
        return 0.0
    return float(np.diff(np.linalg.eigvalsh(relaxed(system)))[system.filled - 1])


def describe(hamiltonian: np.ndarray, filled: int, distances: np.ndarray) -> tuple[list[float], np.ndarray]:
    """Numbers that sum the orbitals up, and each atom's share of the frontier ones."""
    levels, vectors = np.linalg.eigh(hamiltonian)
    held, empty = np.arange(max(0, filled - 6), filled), np.arange(filled, min(len(levels), filled + 6))
    # Thermal weights keep every figure the same however degenerate orbitals are mixed.
    homo, lumo = (
        vectors[:, some] ** 2 @ (weights / weights.sum())
        for some, edge in ((held, filled - 1), (empty, filled))
        for weights in [np.exp(-np.abs(levels[some] - levels[edge]) / 0.04)]
    )
    gaps = (levels[empty][None, :] - levels[held][:, None]).ravel()
    transitions = (vectors[:, held, None] * vectors[:, None, empty]).reshape(len(levels), -1)
    strengths = np.abs(np.einsum("ip,ip->p", transitions, distances**2 @ transitions)) + 1e-6
    low = strengths * np.exp(-(gaps - gaps.min()) / 0.1)
    repulsion = 1 / (1 + 0.8 * distances)
    summary = [
        gaps.min(),
        1 / (gaps.min() + 0.3),
        levels[filled - 1],
        levels[filled],
        levels[filled - 1] - levels[max(0, filled - 2)],
        levels[min(len(levels) - 1, filled + 1)] - levels[filled],
        low @ gaps / low.sum(),
        strengths @ gaps / strengths.sum(),
        np.log1p(low.sum()),
        np.log1p(strengths.sum()),
        np.sqrt(homo * lumo).sum(),
        homo @ repulsion @ lumo,
        homo @ repulsion @ homo,
        lumo @ repulsion @ lumo,
        np.sqrt(abs((homo - lumo) @ distances**2 @ (homo - lumo))),
    ]
    return [float(x) for x in summary], (homo + lumo) / 2
