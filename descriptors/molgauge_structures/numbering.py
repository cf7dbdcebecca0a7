"""Which of the user's atoms each atom of the canonical graph is."""

from rdkit import Chem, rdBase

from molgauge_structures.brackets import NUMBER
from molgauge_structures.errors import BadStructure
from molgauge_structures.normalising import mirrored
from molgauge_structures.parsing import as_drawn
from molgauge_structures.repeat_units import stars
from molgauge_structures.substances import read_structure


def atom_numbers(cell: object) -> list[int]:
    """The user's own number for each atom of the canonical graph.

    That is the atom's map number if it has one, and else its place in the SMILES, InChI or
    MOL block, counted from 1 with any hydrogens and `*` that are written as atoms.

    Args:
        cell: Anything that `read_structure` takes.

    Returns:
        The numbers for each of the cell's components in turn.

    Raises:
        BadStructure: As `read_structure` does.

    >>> read_structure("OCC").components, atom_numbers("OCC")
    (('CCO',), [3, 2, 1])
    """
    with rdBase.BlockLogs():
        wanted = ".".join(read_structure(cell).components).split(".")
        mol = Chem.Mol(as_drawn(cell).mol)
        places = [
            a.GetIntProp(NUMBER) if a.HasProp(NUMBER) else a.GetIdx() + 1 for a in mol.GetAtoms()
        ]
        mapped = [
            a.GetAtomMapNum() or place for a, place in zip(mol.GetAtoms(), places, strict=True)
        ]
        heavy = [mapped[atom.GetIdx()] for atom in mol.GetAtoms() if atom.GetAtomicNum() > 1]
        numbers = mapped if len(set(heavy)) == len(heavy) else places  # a number names one atom
        for atom, number in zip(mol.GetAtoms(), numbers, strict=True):
            atom.SetIntProp(NUMBER, number)
            atom.SetAtomMapNum(0)
        Chem.SanitizeMol(mol)
        parts = [_chain(Chem.RemoveAllHs(part)) for part in Chem.GetMolFrags(mol, asMols=True)]
        return [number for smiles in wanted for number in _take(smiles, parts)]


def _chain(part: Chem.Mol) -> Chem.Mol:
    """Three repeat units in a row, which hold the unit however it is cut; or the molecule."""
    if not stars(part):
        return part
    chain = Chem.Mol()
    for labels in ((0, 1), (1, 2), (2, 0)):
        copy = Chem.Mol(part)
        for star, label in zip(stars(copy), labels, strict=True):
            copy.GetAtomWithIdx(star).SetAtomMapNum(label)
        chain = Chem.CombineMols(chain, copy)
    chain = Chem.molzip(chain)
    Chem.SanitizeMol(chain)
    return chain


def _take(smiles: str, parts: list[Chem.Mol]) -> list[int]:
    """The numbers from the part that fits best, which then leaves the list."""
    canonical = Chem.MolFromSmiles(smiles)
    heavy = [atom for atom in canonical.GetAtoms() if atom.GetAtomicNum()]

    def misfit(part: Chem.Mol, match: tuple[int, ...]) -> tuple[int, list[int]]:
        atoms = [part.GetAtomWithIdx(match[atom.GetIdx()]) for atom in heavy]
        pairs = zip(heavy, atoms, strict=True)
        moved = sum(one.GetTotalNumHs() != other.GetTotalNumHs() for one, other in pairs)
        numbers = [atom.GetIntProp(NUMBER) for atom in atoms]
        return moved + len(numbers) - len(set(numbers)), numbers

    # Normalising may have mirrored it, dropped stereocentres, or moved protons and charges.
    for text, stereo, bonds in (
        (smiles, True, True),
        (mirrored(smiles), True, True),
        (smiles, False, True),
        (smiles, False, False),
    ):
        query = _query(text, bonds)
        found = [
            (*misfit(part, match), at)
            for at, part in enumerate(parts)
            if (stars(part) if "*" in smiles else part.GetNumAtoms() == len(heavy))
            for match in part.GetSubstructMatches(query, uniquify=False, useChirality=stereo)
        ]
        if found:
            _, numbers, at = min(found, key=lambda each: (each[0], each[2], each[1]))
            del parts[at]
            return numbers
    raise BadStructure("its atoms cannot be matched to those of the structure that was used")


def _query(smiles: str, with_bonds: bool) -> Chem.Mol:
    mol = Chem.MolFromSmiles(smiles)
    for atom in mol.GetAtoms():
        atom.SetFormalCharge(atom.GetFormalCharge() * with_bonds)
    loosened = Chem.AdjustQueryParameters.NoAdjustments()
    loosened.makeDummiesQueries, loosened.makeBondsGeneric = True, not with_bonds
    return Chem.AdjustQueryProperties(mol, loosened)
