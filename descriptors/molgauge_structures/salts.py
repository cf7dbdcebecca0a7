"""One SMILES for each salt, wherever the charges of its ions were drawn."""

import math
from collections import Counter

from rdkit import Chem

from molgauge_structures.errors import BadStructure

_NON_METALS = {0, 1, 2, *range(5, 11), *range(14, 19), *range(32, 37), *range(51, 55), 85, 86}


def salt_of(ions: list[str]) -> str:
    """The smallest neutral formula unit, cations first, from the canonical SMILES of its ions."""
    mols = {ion: Chem.MolFromSmiles(ion) for ion in ions}
    for mol in mols.values():
        for atom in mol.GetAtoms():
            if atom.GetAtomicNum() not in _NON_METALS:
                raise BadStructure(f"a salt or ion of the metal {atom.GetSymbol()}")
    charges = {ion: Chem.GetFormalCharge(mol) for ion, mol in mols.items()}
    if net := sum(charges[ion] for ion in ions):
        what = "an ion" if len(ions) == 1 else "a salt whose ions do not balance"
        raise BadStructure(f"{what}, with a net charge of {net:+}")
    if any("*" in ion for ion in ions):
        raise BadStructure("a salt of a charged polymer")
    if len(charges) > 2:
        raise BadStructure("a salt of more than two kinds of ion; join two salts with ' + '")
    counts = Counter(sorted(ions, key=lambda ion: -charges[ion]))
    units = math.gcd(*counts.values())
    return ".".join(ion for ion, count in counts.items() for _ in range(count // units))
