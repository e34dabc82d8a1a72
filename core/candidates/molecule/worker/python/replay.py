"""Turns a program into a molecule, and describes that to the app."""

import json
from functools import lru_cache

from rdkit import Chem
from rdkit.Chem import rdDepictor, rdFingerprintGenerator

from editor import EDITED, SITE, Editor, Fault, Json, atoms_of, bonds_of, load, parse

CHIRAL_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048, includeChirality=True)
WEDGES = {Chem.BondDir.BEGINWEDGE: 1, Chem.BondDir.BEGINDASH: 6}  # as in a molfile
EITHER_WAY, DATIVE = 3, 9


def matches(mol: Chem.Mol, smarts: str) -> set[frozenset[str]]:
    pattern = Chem.MolFromSmarts(smarts)
    if not smarts.strip() or pattern is None:
        raise Fault("INVALID_SMARTS", f"{smarts!r} is not a valid SMARTS")
    found = mol.GetSubstructMatches(pattern, maxMatches=100_000)
    return {frozenset(mol.GetAtomWithIdx(i).GetProp(SITE) for i in match) for match in found}


class Reference:
    """The frozen molecule on which every program is replayed."""

    def __init__(self, smiles: str, protected_atoms: list[int] | None, protected_smarts: list[str] | None) -> None:
        editor = Editor(load(smiles, "seed", "INVALID_SMILES"), set())
        self.start = editor.mol, editor.commit()
        for index in protected_atoms or []:
            if not 0 <= index < editor.mol.GetNumAtoms():
                raise Fault("INVALID_PROTECTED_ATOM", f"the atoms are numbered 0 to {editor.mol.GetNumAtoms() - 1}, so there is no {index}")
        self.protected = {f"seed.atom.{index}" for index in protected_atoms or []}
        self.kept = {smarts: matches(self.start[1], smarts) for smarts in protected_smarts or []}
        for smarts, found in self.kept.items():
            if not found:
                raise Fault("INVALID_SMARTS", f"{smarts!r} matches nothing in the reference, so it would protect nothing")
        # Relatives share most of their blocks, so each prefix is replayed once.
        self.after = lru_cache(maxsize=512)(self.last_block)
        self.answer = lru_cache(maxsize=128)(self.describe)

    def last_block(self, blocks: tuple[str, ...]) -> tuple[Chem.Mol, Chem.Mol]:
        if not blocks:
            return self.start
        editor, number = Editor(self.after(blocks[:-1])[0], self.protected), 0
        try:
            for gene in json.loads(blocks[-1]):
                number += 1
                editor.apply(gene)
            product = editor.commit()
            for smarts, found in self.kept.items():
                if not found <= matches(product, smarts):
                    raise Fault("PROTECTED_SUBSTRUCTURE", f"{smarts} must stay as it is in the reference")
        except Fault as fault:
            fault.gene = number + sum(len(json.loads(block)) for block in blocks[:-1])
            raise
        return editor.mol, product

    def replay(self, blocks: list[list[Json]] | None, draw: bool) -> Json:
        return self.answer(tuple(json.dumps(block) for block in blocks or []), draw)

    def describe(self, texts: tuple[str, ...], draw: bool) -> Json:
        for length in range(len(texts) + 1):  # in order, so that a long program recurses no deeper
            working, product = self.after(texts[:length])
        written = Chem.Mol(product)
        for atom in atoms_of(written):
            atom.SetAtomMapNum(0)
        clean = parse(Chem.MolToSmiles(written), "ATOM_VALENCE_ERROR")
        answer: Json = {"smiles": Chem.MolToSmiles(clean)}
        if draw:
            return answer | {"picture": picture(working, product), "fingerprint": fingerprint(clean)}
        return answer | graph(working, product)


def fingerprint(mol: Chem.Mol) -> list[int]:
    return list(CHIRAL_MORGAN.GetFingerprint(mol).GetOnBits())


def graph(working: Chem.Mol, product: Chem.Mol) -> Json:
    atoms = [
        {
            "site": atom.GetProp(SITE),
            "element": atom.GetSymbol(),
            "hydrogens": atom.GetTotalNumHs(),
            "charge": atom.GetFormalCharge(),
            "aromatic": atom.GetIsAromatic(),
            "ring": atom.IsInRing(),
        }
        for atom in atoms_of(product)
    ]
    bonds = [
        {
            "site": bond.GetProp(SITE),
            "ends": [bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()],
            "order": int(bond.GetBondTypeAsDouble()),
            "ring": bond.IsInRing(),
        }
        for bond in bonds_of(working)
    ]
    return {"atoms": atoms, "bonds": bonds}


def picture(working: Chem.Mol, product: Chem.Mol) -> Json:
    mol = Chem.Mol(product)
    undecided = {s.centeredOn for s in Chem.FindPotentialStereo(mol) if s.type == Chem.StereoType.Bond_Double and not s.specified}
    rdDepictor.Compute2DCoords(mol, useRingTemplates=True)
    Chem.WedgeMolBonds(mol, mol.GetConformer())
    places = mol.GetConformer().GetPositions().round(2).tolist()
    atoms = [
        {
            "e": atom.GetSymbol(),
            "x": x,
            "y": y,
            "h": atom.GetTotalNumHs(),
            "q": atom.GetFormalCharge(),
            "i": atom.GetIsotope(),
            "new": bool(atom.HasProp(EDITED)),
        }
        for atom, (x, y, _) in zip(atoms_of(mol), places, strict=True)
    ]
    bonds = [
        {
            "a": bond.GetBeginAtomIdx(),
            "b": bond.GetEndAtomIdx(),
            "n": DATIVE if plain.GetBondType() == Chem.BondType.DATIVE else int(plain.GetBondTypeAsDouble()),
            "s": EITHER_WAY if bond.GetIdx() in undecided else WEDGES.get(bond.GetBondDir(), 0),
            "new": bool(bond.HasProp(EDITED)) or not bond.GetProp(SITE).startswith("seed."),
        }
        for bond, plain in zip(bonds_of(mol), bonds_of(working), strict=True)
    ]
    return {"atoms": atoms, "bonds": bonds}
