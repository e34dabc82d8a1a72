"""Excited states of the pi system by Pariser, Parr and Pople's method, in eV and ångströms.

Unlike Hückel's it has electron repulsion, so it tells charge transfer from a local
excitation and knows which way a polar solvent moves a band. Distances come from counting
bonds. The constants started from textbook values and were fitted to 1,200 measured dyes.
"""

import numpy as np
from rdkit import Chem

import huckel

BETA, OFFSET_UNIT = 2.69, 3.2
HINGE_TWIST, CROWDED_TWIST, BOND_RELAXATION = 0.94, 0.9, 0.75
COULOMB, REPULSION_SHARE, SOLVENT_SCREENING = 14.4, 0.63, 0.49
ITERATIONS = 5
WINDOW = 5  # filled orbitals that an electron may leave, and empty ones that it may enter
LEAST_ENERGY = 0.5
# For the atoms that match: what is added to Hückel's offset, and the factor on their bonds.
CORRECTIONS = [
    (Chem.MolFromSmarts(smarts), offset, factor)
    for smarts, offset, factor in [
        ("[BX3]", -0.38, 1.0),
        ("[nX2]", 0.3, 1.04),
        ("[NX2]", 0.14, 1.0),
        ("[NX1]", 0.21, 1.01),
        ("[#7X3]", -0.32, 1.07),
        ("[$([#7,#8]~[BX4])]", 0.18, 0.95),
        ("[OX1]", 0.18, 1.1),
        ("[#8X2]", -0.59, 1.29),
        ("[$(C#C)]", -0.03, 1.04),
        ("[$([#6][CX4])]", -0.07, 0.96),
        ("[$([#6][SX4,PX4,$(C(F)F)])]", 0.17, 0.91),
        ("[cr5]", 0.0, 0.97),
    ]
]
# What describe would say of a molecule without a pi system.
COLOURLESS = [1.8] * 4 + [0.0] * 8


class Ground:
    """The self-consistent ground state, in a solvent of middling polarity."""

    def __init__(self, mol: Chem.Mol, system: huckel.System, bonds_apart: np.ndarray) -> None:
        members, filled = system.members, system.filled
        distances = 1.4 * bonds_apart[members] ** 0.8
        repulsion, reaction = REPULSION_SHARE * COULOMB / (distances + 1.3), COULOMB / np.hypot(distances, 3)
        self.distances, self.repulsion, self.reaction = distances[:, members], repulsion[:, members], reaction
        formal = np.array([mol.GetAtomWithIdx(i).GetFormalCharge() for i in range(mol.GetNumAtoms())], float)
        # Charges beside the pi system count, such as BODIPY's boron. The solvent hides those farther off.
        self.charges, cores = formal * (bonds_apart[members].min(axis=0) <= 1), system.electrons + formal[members]
        offsets, resonance = corrected(mol, system)
        orders = huckel.density(-np.diag(offsets) - resonance, filled)
        for _ in range(ITERATIONS):
            self.charges[members] = cores - orders.diagonal()
            potential = (repulsion - SOLVENT_SCREENING * reaction) @ self.charges - self.repulsion[0, 0] * self.charges[members] / 2
            fock = -BETA * resonance * np.exp(BOND_RELAXATION * (orders - 2 / 3)) - orders * self.repulsion / 2
            np.fill_diagonal(fock, -OFFSET_UNIT * offsets - potential)
            levels, vectors = np.linalg.eigh(fock)
            orders = 0.3 * orders + 1.4 * vectors[:, :filled] @ vectors[:, :filled].T  # damped, or charges swing to and fro
        self.charges[members] = cores - orders.diagonal()
        held, empty = slice(max(0, filled - WINDOW), filled), slice(filled, filled + WINDOW)
        self.held, self.empty, self.held_levels, self.empty_levels = vectors[:, held], vectors[:, empty], levels[held], levels[empty]


def corrected(mol: Chem.Mol, system: huckel.System) -> tuple[np.ndarray, np.ndarray]:
    """The atoms' offsets and the bonds' resonance, in units of beta."""
    offsets, factors = np.zeros(mol.GetNumAtoms()), np.ones(mol.GetNumAtoms())
    for pattern, offset, factor in CORRECTIONS:
        atoms = [i for (i,) in mol.GetSubstructMatches(pattern, maxMatches=huckel.MOST_MATCHES)]
        offsets[atoms] += offset
        factors[atoms] *= factor
    twist, factors = HINGE_TWIST**system.hinges * CROWDED_TWIST**system.crowding, factors[system.members]
    return system.offsets + offsets[system.members], system.resonance * np.outer(factors, factors) * twist


def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """On each atom, the product of every orbital of one set with every one of another."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


def excite(ground: Ground) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The singlets' energies and strengths, and their amplitudes by filled orbital, empty orbital and state."""
    held, empty = ground.held.shape[1], ground.empty.shape[1]
    transitions = products(ground.held, ground.empty)
    attraction = products(ground.held, ground.held).T @ ground.repulsion @ products(ground.empty, ground.empty)
    matrix = np.diag((ground.empty_levels - ground.held_levels[:, None]).ravel()) + 2 * transitions.T @ ground.repulsion @ transitions
    matrix -= attraction.reshape(held, held, empty, empty).swapaxes(1, 2).reshape(matrix.shape)
    energies, amplitudes = np.linalg.eigh(matrix)
    energies, densities = energies.clip(LEAST_ENERGY), transitions @ amplitudes
    strengths = 0.0875 * energies * np.abs(np.einsum("ip,ip->p", densities, ground.distances**2 @ densities)) + 1e-4
    return energies, strengths, amplitudes.reshape(held, empty, -1)


def describe(mol: Chem.Mol, system: huckel.System, bonds_apart: np.ndarray) -> list[float]:
    """Where the first bands lie, how strong they are, and how their charge moves against the solvent."""
    ground = Ground(mol, system, bonds_apart)
    energies, strengths, amplitudes = excite(ground)
    first, nearby = (strengths * np.exp((energies[0] - energies) / width) for width in (0.15, 0.5))
    first /= first.sum()
    hole = products(ground.held, ground.held) @ np.einsum("iap,jap->ij", amplitudes * first, amplitudes).ravel()
    electron = products(ground.empty, ground.empty) @ np.einsum("iap,ibp->ab", amplitudes * first, amplitudes).ravel()
    moved, band, solvation = hole - electron, first @ energies, ground.reaction @ ground.charges
    homo, lumo = ground.held_levels[-1], ground.empty_levels[0]
    summary = [
        *np.log([energies[0], band, nearby @ energies / nearby.sum(), max(lumo - homo, LEAST_ENERGY)]),
        *np.log([first @ strengths + 0.03, nearby.sum() + 0.03]),
        -moved @ solvation / band,
        moved @ ground.reaction[:, system.members] @ moved / band,
        np.sqrt(abs(ground.charges[system.members] @ solvation)),
        homo,
        lumo,
        np.sqrt(hole.clip(0) * electron.clip(0)).sum(),
    ]
    return [float(x) for x in summary]
