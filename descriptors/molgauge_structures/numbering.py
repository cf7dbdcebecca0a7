"""Which of the user's atoms each atom of the canonical graph is."""

from rdkit import Chem

from molgauge_structures.parsing import parse
from molgauge_structures.substances import read_structure


def atom_numbers(cell: object) -> list[int]:
    """The user's own number for each atom of the canonical graph."""
    mol = parse(cell)
    numbers = [atom.GetAtomMapNum() or atom.GetIdx() + 1 for atom in mol.GetAtoms()]
    canonical = Chem.MolFromSmiles(".".join(read_structure(cell).components))
    heavy = [atom.GetIdx() for atom in canonical.GetAtoms() if atom.GetAtomicNum()]
    match = mol.GetSubstructMatch(canonical) or range(len(numbers))
    return [numbers[match[atom]] for atom in heavy]
