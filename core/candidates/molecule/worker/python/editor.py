"""Replays blocks of genes on a reference molecule, or says why it cannot.

The working molecule stays in one Kekulé form, and hydrogens follow the valences.
Every atom and bond carries its site, such as seed.atom.3, as a property.
"""

from typing import Any

from rdkit import Chem

Json = dict[str, Any]
SITE, EDITED, STEREO = "site", "edited", "stereo_wanted"
ELEMENTS = {1, 5, 6, 7, 8, 9, 14, 15, 16, 17, 34, 35, 53}
# RDKit's clean-up steps are left out, since they would repair a product unasked.
CHECKS = Chem.SANITIZE_PROPERTIES | Chem.SANITIZE_SYMMRINGS | Chem.SANITIZE_KEKULIZE | Chem.SANITIZE_FINDRADICALS
RELATIVE = {Chem.BondStereo.STEREOE: Chem.BondStereo.STEREOTRANS, Chem.BondStereo.STEREOZ: Chem.BondStereo.STEREOCIS}
OPPOSITE = {Chem.BondStereo.STEREOCIS: Chem.BondStereo.STEREOTRANS, Chem.BondStereo.STEREOTRANS: Chem.BondStereo.STEREOCIS}
ATOM_SETTERS = {
    "atomic_number": Chem.Atom.SetAtomicNum,
    "formal_charge": Chem.Atom.SetFormalCharge,
    "isotope": Chem.Atom.SetIsotope,
    "explicit_h_count": Chem.Atom.SetNumExplicitHs,
    "no_implicit": Chem.Atom.SetNoImplicit,
    "aromatic": Chem.Atom.SetIsAromatic,
    "atom_map": Chem.Atom.SetAtomMapNum,
}


class Fault(Exception):
    """A coded reason why there is no molecule."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.gene = code, 0


def atoms_of(mol: Chem.Mol) -> list[Chem.Atom]:
    """The same as GetAtoms, and several times as fast."""
    return [mol.GetAtomWithIdx(i) for i in range(mol.GetNumAtoms())]


def bonds_of(mol: Chem.Mol) -> list[Chem.Bond]:
    return [mol.GetBondWithIdx(i) for i in range(mol.GetNumBonds())]


def parse(smiles: str, code: str) -> Chem.Mol:
    """Read a SMILES. RDKit would take what follows a space for a name, and drop it."""
    plain = smiles.isascii() and smiles.split() == [smiles]
    mol = Chem.MolFromSmiles(smiles) if plain else None
    if mol is not None:
        return mol
    raw = Chem.MolFromSmiles(smiles, sanitize=False) if plain else None
    problems = Chem.DetectChemistryProblems(raw) if raw else []
    reason = problems[0].Message() if problems else "check its brackets, ring numbers and spaces"
    raise Fault(code, f"{smiles!r} is not a valid SMILES: {reason}")


def load(smiles: str, prefix: str, code: str) -> Chem.Mol:
    mol = parse(smiles, code)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    for i, atom in enumerate(atoms_of(mol)):
        atom.SetProp(SITE, f"{prefix}.atom.{i}")
        if not atom.GetNumRadicalElectrons():
            hydrogens = atom.GetTotalNumHs()
            atom.SetNoImplicit(False)
            atom.SetNumExplicitHs(0)
            atom.UpdatePropertyCache(strict=False)
            if atom.GetTotalNumHs() != hydrogens:
                atom.SetNumExplicitHs(hydrogens)
                atom.SetNoImplicit(True)
    for i, bond in enumerate(bonds_of(mol)):
        bond.SetProp(SITE, f"{prefix}.bond.{i}")
        bond.SetBondDir(Chem.BondDir.NONE)
        bond.SetStereo(RELATIVE.get(bond.GetStereo(), bond.GetStereo()))
    return mol


class Editor:
    """One molecule under edit. Each operation takes a gene's sites and parameters."""

    def __init__(self, mol: Chem.Mol, protected: set[str]) -> None:
        self.mol, self.protected = Chem.RWMol(mol), protected
        # By the site of an atom that lost a neighbour: a double bond there, the neighbour
        # of its other end, and whether that was cis or trans to the one lost.
        self.vacancies: dict[str, tuple[str, str, Chem.BondStereo]] = {}

    def apply(self, gene: Json) -> None:
        operation = getattr(self, gene["operation"])
        operation(gene.get("sites", {}), gene.get("parameters", {}), "output." + gene.get("symbol", ""))

    def find(self, site: str, among: list[Any]) -> Any:
        for thing in among:
            if thing.GetProp(SITE) == site:
                return thing
        raise Fault("MISSING_SITE", f"{site} does not exist, or an earlier gene removed it")

    def atom(self, site: str) -> Chem.Atom:
        return self.find(site, atoms_of(self.mol))

    def bond(self, site: str) -> Chem.Bond:
        return self.find(site, bonds_of(self.mol))

    def touch(self, *atoms: Chem.Atom) -> None:
        for atom in atoms:
            if atom.GetProp(SITE) in self.protected:
                raise Fault("PROTECTED_ATOM", f"{atom.GetProp(SITE)} and its bonds may not change")
            atom.SetNumRadicalElectrons(0)

    def set_atom(self, atom: Chem.Atom, parameters: Json) -> None:
        for name, setter in ATOM_SETTERS.items():
            if name in parameters:
                setter(atom, parameters[name])
        if "chiral_tag" in parameters:
            atom.SetChiralTag(Chem.ChiralType.names[parameters["chiral_tag"]])
            atom.SetBoolProp(STEREO, parameters["chiral_tag"] != "CHI_UNSPECIFIED")
        atom.SetBoolProp(EDITED, True)

    def set_bond(self, bond: Chem.Bond, parameters: Json) -> None:
        kind = parameters.get("bond_type", "SINGLE")
        if parameters.get("aromatic", kind == "AROMATIC") != (kind == "AROMATIC"):
            raise Fault("AROMATICITY_ERROR", "aromatic contradicts bond_type")
        self.touch(bond.GetBeginAtom(), bond.GetEndAtom())
        bond.SetBondType(Chem.BondType.names[kind])
        if kind == "AROMATIC":
            for part in (bond, bond.GetBeginAtom(), bond.GetEndAtom()):
                part.SetIsAromatic(True)
        bond.SetIsConjugated(parameters.get("conjugated", False))
        bond.SetBondDir(Chem.BondDir.names[parameters.get("bond_direction", "NONE")])
        bond.SetBoolProp(EDITED, True)
        self.set_stereo(bond, parameters)

    def set_stereo(self, bond: Chem.Bond, parameters: Json) -> None:
        stereo = Chem.BondStereo.names[parameters.get("stereo", "STEREONONE")]
        bond.SetBoolProp(STEREO, stereo != Chem.BondStereo.STEREONONE)
        if stereo != Chem.BondStereo.STEREONONE:
            named = {self.atom(site).GetIdx() for site in parameters.get("stereo_atoms", [])}
            ends = {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()}
            chosen: list[int] = []
            for end in (bond.GetBeginAtom(), bond.GetEndAtom()):
                beside = {atom.GetIdx() for atom in end.GetNeighbors()} - ends
                beside = beside & named if named else beside
                if len(beside) != 1:
                    raise Fault("STEREOCHEMISTRY_ERROR", "stereo_atoms must name one neighbour of each end of the bond")
                chosen += beside
            bond.SetStereoAtoms(*chosen)
        bond.SetStereo(RELATIVE.get(stereo, stereo))

    def join(self, begin: int, end: int, parameters: Json, site: str) -> None:
        if begin == end:
            raise Fault("SELF_BOND", "an atom cannot be bonded to itself")
        if self.mol.GetBondBetweenAtoms(begin, end):
            raise Fault("DUPLICATE_BOND", "these atoms are bonded already; use change_bond")
        self.mol.AddBond(begin, end)
        bond = self.mol.GetBondBetweenAtoms(begin, end)
        bond.SetProp(SITE, site)
        self.set_bond(bond, parameters)
        self.refill(self.mol.GetAtomWithIdx(begin), end, same_side=True)
        self.refill(self.mol.GetAtomWithIdx(end), begin, same_side=True)

    def refill(self, atom: Chem.Atom, neighbour: int, same_side: bool) -> None:
        """Keep a double bond's geometry by referring it to another neighbour."""
        if vacancy := self.vacancies.pop(atom.GetProp(SITE), None):
            present = {part.GetProp(SITE): part for part in atoms_of(self.mol) + bonds_of(self.mol)}
            double, far, stereo = present.get(vacancy[0]), present.get(vacancy[1]), vacancy[2]
            if double and far and double.GetBondType() == Chem.BondType.DOUBLE:
                ends = (neighbour, far.GetIdx())
                double.SetStereoAtoms(*(ends if double.GetBeginAtomIdx() == atom.GetIdx() else ends[::-1]))
                double.SetStereo(stereo if same_side else OPPOSITE[stereo])

    def vacate(self, atom: Chem.Atom, lost: int) -> None:
        for double in atom.GetBonds():
            sides = set(double.GetStereoAtoms())
            if double.GetStereo() in OPPOSITE and lost in sides:
                far = self.mol.GetAtomWithIdx((sides - {lost}).pop())
                self.vacancies[atom.GetProp(SITE)] = double.GetProp(SITE), far.GetProp(SITE), double.GetStereo()
                for other in atom.GetNeighbors():
                    if other.GetIdx() not in (lost, double.GetOtherAtomIdx(atom.GetIdx())):
                        self.refill(atom, other.GetIdx(), same_side=False)

    def cut(self, bond: Chem.Bond) -> None:
        for atom in (bond.GetBeginAtom(), bond.GetEndAtom()):
            self.touch(atom)
            atom.SetBoolProp(EDITED, True)
            self.vacate(atom, bond.GetOtherAtomIdx(atom.GetIdx()))
            # What takes the bond's place comes last among the neighbours, which can mirror the centre.
            order = [other.GetIdx() for other in atom.GetBonds()]
            if (len(order) - order.index(bond.GetIdx())) % 2 == 0:
                atom.InvertChirality()
        self.mol.RemoveBond(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())

    def add_atom(self, _: Json, parameters: Json, site: str) -> None:
        atom = self.mol.GetAtomWithIdx(self.mol.AddAtom(Chem.Atom(6)))
        atom.SetProp(SITE, site)
        self.set_atom(atom, parameters)

    def remove_atom(self, sites: Json, *_: object) -> None:
        atom = self.atom(sites["atom"])
        while atom.GetDegree():
            self.cut(atom.GetBonds()[0])
        self.mol.RemoveAtom(atom.GetIdx())

    def replace_atom(self, sites: Json, parameters: Json, _: str) -> None:
        atom = self.atom(sites["atom"])
        self.touch(atom)
        self.set_atom(atom, parameters)

    def add_bond(self, sites: Json, parameters: Json, site: str) -> None:
        self.join(self.atom(sites["begin"]).GetIdx(), self.atom(sites["end"]).GetIdx(), parameters, site)

    def remove_bond(self, sites: Json, *_: object) -> None:
        self.cut(self.bond(sites["bond"]))

    def change_bond(self, sites: Json, parameters: Json, _: str) -> None:
        self.set_bond(self.bond(sites["bond"]), parameters)

    def attach_fragment(self, sites: Json, parameters: Json, site: str) -> None:
        anchor, first = self.atom(sites["anchor"]).GetIdx(), self.mol.GetNumAtoms()
        fragment = load(parameters["fragment_smiles"], site, "INVALID_FRAGMENT")
        for atom in atoms_of(fragment):
            if atom.GetAtomicNum() not in ELEMENTS:
                raise Fault("INVALID_FRAGMENT", f"{atom.GetSymbol()} is not an allowed element; fragment_anchor says where it joins")
            atom.SetBoolProp(EDITED, True)
        joint = parameters.get("fragment_anchor", 0)
        if joint >= fragment.GetNumAtoms():
            raise Fault("INVALID_FRAGMENT", f"fragment_anchor must be below {fragment.GetNumAtoms()}")
        self.mol.InsertMol(fragment)
        self.join(anchor, first + joint, parameters, site)

    def detach_fragment(self, sites: Json, *_: object) -> None:
        bond, kept = self.bond(sites["bond"]), self.atom(sites["retained"]).GetIdx()
        if kept not in (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()):
            raise Fault("INVALID_SITE", f"{sites['retained']} is not an end of {sites['bond']}")
        lost = bond.GetOtherAtomIdx(kept)
        self.cut(bond)
        leaving = next(part for part in Chem.GetMolFrags(self.mol) if lost in part)
        if kept in leaving:
            raise Fault("NOT_A_BRIDGE", f"{sites['bond']} is in a ring, so cutting it frees nothing")
        for index in sorted(leaving, reverse=True):
            self.touch(self.mol.GetAtomWithIdx(index))
            self.mol.RemoveAtom(index)

    def substitute_fragment(self, sites: Json, parameters: Json, site: str) -> None:
        self.detach_fragment(sites)
        self.attach_fragment({"anchor": sites["retained"]}, parameters, site)

    def commit(self) -> Chem.Mol:
        """End a block. Return the product with its aromaticity and stereochemistry perceived."""
        if len(Chem.GetMolFrags(self.mol)) != 1:
            raise Fault("DISCONNECTED_PRODUCT", "the result must be one connected molecule, with no counter-ion")
        try:
            Chem.SanitizeMol(self.mol, CHECKS)
        except Chem.AtomValenceException as problem:
            atom = self.mol.GetAtomWithIdx(problem.cause.GetAtomIdx())
            raise Fault("ATOM_VALENCE_ERROR", f"{atom.GetProp(SITE)} ({atom.GetSymbol()}) has too many bonds") from None
        except Chem.MolSanitizeException:
            raise Fault("AROMATICITY_ERROR", "the aromatic atoms and bonds do not form an aromatic ring") from None
        for atom in atoms_of(self.mol):
            if atom.GetNumRadicalElectrons():
                raise Fault("CLOSED_SHELL_REQUIRED", f"{atom.GetProp(SITE)} is a radical")
        return self.perceive()

    def perceive(self) -> Chem.Mol:
        product = self.mol.GetMol()
        Chem.SanitizeMol(product, Chem.SANITIZE_ALL ^ Chem.SANITIZE_CLEANUP)
        Chem.SetBondStereoFromDirections(product)
        Chem.SetDoubleBondNeighborDirections(product)
        Chem.AssignStereochemistry(product, cleanIt=True, force=True)
        for parts, kept in ((atoms_of, Chem.Atom.GetChiralTag), (bonds_of, Chem.Bond.GetStereo)):
            for part in parts(self.mol):
                if part.HasProp(STEREO):
                    if part.GetBoolProp(STEREO) and not kept(parts(product)[part.GetIdx()]):
                        raise Fault("STEREOCHEMISTRY_ERROR", f"{part.GetProp(SITE)} cannot have the stereochemistry asked for")
                    part.ClearProp(STEREO)
        return product
