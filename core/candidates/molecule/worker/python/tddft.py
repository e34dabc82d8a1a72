"""Excited states of one molecule by PySCF: a JSON request on stdin, the states on stdout."""

import json
import sys
from typing import Any

from pyscf import dft, gto, tdscf
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

NM_HARTREE = 1239.841984 / 27.211386245988
CONFORMERS = 4
CONVERGENCE = {
    "convergence_energy": 1e-6,
    "convergence_grms": 3e-4,
    "convergence_gmax": 4.5e-4,
    "convergence_drms": 1.2e-3,
    "convergence_dmax": 1.8e-3,
}


def geometry(mol: Chem.Mol) -> list[tuple[str, list[float]]]:
    """The lowest of a few conformers under MMFF94s, or under UFF for atoms such as boron that it lacks."""
    mol = Chem.AddHs(mol)
    if not rdDistGeom.EmbedMultipleConfs(mol, CONFORMERS, randomSeed=1):
        raise SystemExit("no three-dimensional structure could be built")
    if rdForceFieldHelpers.MMFFHasAllMoleculeParams(mol):
        results = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(mol, maxIters=2000, mmffVariant="MMFF94s")
    else:
        results = rdForceFieldHelpers.UFFOptimizeMoleculeConfs(mol, maxIters=2000)
    lowest = min(range(len(results)), key=lambda i: results[i][1])
    places = mol.GetConformer(lowest).GetPositions().tolist()
    return [(atom.GetSymbol(), place) for atom, place in zip(mol.GetAtoms(), places, strict=True)]


def states(request: dict[str, Any]) -> list[dict[str, Any]]:
    mol = Chem.MolFromSmiles(request["smiles"])
    system = gto.M(atom=geometry(mol), basis=request["basis"], charge=Chem.GetFormalCharge(mol), verbose=0)
    if request["optimize"]:
        from pyscf.geomopt import geometric_solver  # only this needs geomeTRIC

        converged, system = geometric_solver.kernel(dft.RKS(system, xc=request["functional"]), maxsteps=100, **CONVERGENCE)
        if not converged:
            raise SystemExit("the geometry did not converge in 100 steps")
    ground = dft.RKS(system, xc=request["functional"]).run()
    if not ground.converged:
        raise SystemExit("the ground state did not converge")
    excited = tdscf.TDDFT(ground).run(nstates=request["roots"])
    found = zip(excited.e, excited.oscillator_strength(gauge="length"), excited.converged, strict=True)
    return [{"nm": NM_HARTREE / energy, "strength": float(f), "converged": bool(ok)} for energy, f, ok in found]


if __name__ == "__main__":
    answer, sys.stdout = sys.stdout, sys.stderr
    json.dump(states(json.load(sys.stdin)), answer)
