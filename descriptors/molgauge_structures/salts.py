"""One SMILES for each salt, wherever the charges of its ions were drawn."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rdkit import Chem, rdBase

from molgauge_structures.errors import BadStructure
from molgauge_structures.normalising import without_handedness
from molgauge_structures.tautomers import mobile_tautomers, usual_tautomer

_NON_METALS = (0, 1, 2, *range(5, 11), *range(14, 19), *range(32, 37), *range(51, 55), 85, 86)
_METAL = Chem.MolFromSmarts(f"[{';'.join(f'!#{element}' for element in _NON_METALS)}]")
_MOST_ATOMS = _MOST_FORMS = 200


def check_ion(ion: Chem.Mol) -> None:
    if ion.GetNumHeavyAtoms() > _MOST_ATOMS:
        raise BadStructure(f"an ion larger than the limit of {_MOST_ATOMS} heavy atoms")
    for atom in ion.GetSubstructMatch(_METAL):
        raise BadStructure(f"a salt or ion of the metal {ion.GetAtomWithIdx(atom).GetSymbol()}")


def salt_of(ions: list[str], charges: list[int]) -> str:
    """The smallest neutral formula unit, cations first, from the canonical SMILES of its ions."""
    if net := sum(charges):
        what = "an ion" if len(ions) == 1 else "a salt whose ions do not balance"
        raise BadStructure(f"{what}, with a net charge of {net:+}")
    if any("*" in ion for ion in ions):
        raise BadStructure("a salt of a charged polymer")
    counts = Counter(zip(charges, map(_usual_form, ions), strict=True))
    if len(counts) > 2:
        raise BadStructure("a salt of more than two kinds of ion; join two salts with ' + '")
    units = math.gcd(*counts.values())
    ordered = sorted(counts.items(), reverse=True)
    return ".".join(ion for (_, ion), count in ordered for _ in range(count // units))


@lru_cache(maxsize=1024)
def _usual_form(ion: str) -> str:
    """Of an ion's resonance forms, the one with fewest double bonds, but no carbocation.

    Moving the charge may free a proton to move, and the reverse, so both are searched together.
    """
    has_protons = "[2H" not in ion  # a deuteron stays where it was drawn
    forms, seen = [ion], {ion}
    for form in forms:
        tautomers = mobile_tautomers(Chem.MolFromSmiles(form), form) if has_protons else []
        for other in {*_resonance_forms(form), *tautomers} - seen:
            seen.add(other)
            forms.append(other)
        if len(forms) > _MOST_FORMS:
            raise BadStructure(f"an ion with more than the limit of {_MOST_FORMS} resonance forms")
    ranked = sorted(map(without_handedness, forms), key=_preference)
    return next(filter(_is_usual_tautomer, ranked), ranked[0]) if has_protons else ranked[0]


def _is_usual_tautomer(smiles: str) -> bool:
    return usual_tautomer(Chem.MolFromSmiles(smiles), smiles)[1] == smiles


def _preference(smiles: str) -> tuple[int, int, int, str]:
    doubles = smiles.count("=")
    on_carbon = len(re.findall(r"\[(?:CH?\d?\+|cH?[+-])", smiles))
    return on_carbon, doubles - smiles.count("=O") - smiles.startswith("O="), doubles, smiles


def _resonance_forms(smiles: str) -> Iterator[str]:
    """The forms in which one charge has moved along a chain of alternating bonds."""
    mol = Chem.MolFromSmiles(smiles)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    sign = 1 if Chem.GetFormalCharge(mol) > 0 else -1
    for atom in mol.GetAtoms():
        atom.SetNumExplicitHs(atom.GetTotalNumHs())
        atom.SetNoImplicit(True)
    for start in (atom for atom in mol.GetAtoms() if atom.GetFormalCharge() * sign > 0):
        # An anion or a carbocation gains a bond as its charge leaves, and an onium ion loses one.
        first = 1 if sign < 0 or start.GetAtomicNum() == 6 else -1
        for chain in itertools.islice(_chains(mol, [start.GetIdx()], first), 10 * _MOST_FORMS):
            end, last = mol.GetAtomWithIdx(chain[-1]), first * (-1) ** len(chain)
            takers = (7, 8, 16) if sign > 0 else (6, 7, 8, 16)
            if last == sign and end.GetAtomicNum() in takers and not end.GetFormalCharge():
                yield from _moved(mol, chain, first, sign)


def _chains(mol: Chem.Mol, chain: list[int], step: int) -> Iterator[list[int]]:
    """The longer chains whose bonds can change their order by `step`, `-step` and so on."""
    for bond in mol.GetAtomWithIdx(chain[-1]).GetBonds():
        other = bond.GetOtherAtomIdx(chain[-1])
        if other not in chain and 1 <= bond.GetBondTypeAsDouble() + step <= 3:
            yield [*chain, other]
            yield from _chains(mol, [*chain, other], -step)


def _moved(mol: Chem.Mol, chain: list[int], step: int, sign: int) -> Iterator[str]:
    mol = Chem.Mol(mol)
    for index, change in ((chain[0], -sign), (chain[-1], sign)):
        atom = mol.GetAtomWithIdx(index)
        atom.SetFormalCharge(atom.GetFormalCharge() + change)
    for pair, change in zip(itertools.pairwise(chain), itertools.cycle((step, -step))):
        bond = mol.GetBondBetweenAtoms(*pair)
        bond.SetBondType(Chem.BondType.values[int(bond.GetBondTypeAsDouble()) + change])
        bond.SetStereo(Chem.BondStereo.STEREONONE)
        bond.SetBondDir(Chem.BondDir.NONE)
    with rdBase.BlockLogs():
        fault = Chem.SanitizeMol(mol, catchErrors=True)
    if not fault:
        yield Chem.CanonSmiles(Chem.MolToSmiles(mol))
