"""Moving a proton or a charge along a chain of atoms."""

import itertools
from collections.abc import Iterator

from rdkit import Chem


def reread(mol: Chem.Mol) -> tuple[Chem.Mol, str]:
    """An edited molecule as RDKit reads it afresh, and its canonical SMILES."""
    mol = Chem.MolFromSmiles(Chem.MolToSmiles(mol, canonical=False))
    return mol, Chem.MolToSmiles(mol)


class Shift:
    """The first atom of a pattern gives a proton or a charge to another, and bonds change order.

    Args:
        smarts: The pattern, which begins with the chain.
        orders: The new order of each bond of the chain. Aromatic bonds follow by themselves.
        to: The atom that receives; by default, the end of the chain.
        charge: Whether a positive charge moves, and not a proton.
    """

    def __init__(
        self, smarts: str, orders: tuple[int, ...], to: int | None = None, charge: bool = False
    ) -> None:
        self.pattern = Chem.MolFromSmarts(smarts)
        self.orders, self.charge = orders, charge
        self.to = len(orders) if to is None else to

    def everywhere(self, mol: Chem.Mol) -> Chem.Mol:
        """The molecule itself if nothing moves, or else a changed copy."""
        matches = len(mol.GetSubstructMatches(self.pattern, uniquify=False, maxMatches=2))
        if not matches:
            return mol
        # The first match must not depend on how the user ordered the atoms.
        ordered = shifted = Chem.MolFromSmiles(Chem.MolToSmiles(mol)) if matches > 1 else mol
        for _ in range(mol.GetNumAtoms()):  # bounded, as RDKit undoes a shift to C=P=O
            if not (further := next(self.once(shifted), None)):
                break
            shifted = further
        return mol if shifted is ordered else shifted

    def once(self, mol: Chem.Mol) -> Iterator[Chem.Mol]:
        """A changed copy for each place where the shift gives a valid molecule."""
        for match in mol.GetSubstructMatches(self.pattern, uniquify=False):
            copy = Chem.Mol(mol)
            for index, sign in ((match[0], -1), (match[self.to], 1)):
                atom = copy.GetAtomWithIdx(index)
                atom.SetNumExplicitHs(atom.GetTotalNumHs() + sign * (not self.charge))
                atom.SetNoImplicit(True)
                atom.SetFormalCharge(atom.GetFormalCharge() + sign * self.charge)
            for pair, order in zip(itertools.pairwise(match), self.orders, strict=False):
                bond = copy.GetBondBetweenAtoms(*pair)
                bond.SetBondType(Chem.BondType.values[order])
                bond.SetStereo(Chem.BondStereo.STEREONONE)
                if order == 2:
                    bond.SetBondDir(Chem.BondDir.NONE)
            if not Chem.SanitizeMol(copy, catchErrors=True):
                yield copy
