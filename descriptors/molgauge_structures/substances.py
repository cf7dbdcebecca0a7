"""From a cell to the pure substances that it holds, each as one canonical SMILES."""

import itertools
import re
from typing import NamedTuple

from rdkit import Chem
from rdkit.Chem import rdqueries

from molgauge_structures.errors import BadStructure
from molgauge_structures.kekule import may_have_other_forms, preferred_form
from molgauge_structures.normalising import NITRO, normalised, without_handedness
from molgauge_structures.parsing import as_drawn, through_smiles
from molgauge_structures.repeat_units import canonical_repeat_unit
from molgauge_structures.salts import check_ion, salt_of
from molgauge_structures.smiles import plain_smiles
from molgauge_structures.tautomers import tautomer_doubts, tautomer_patterns, usual_tautomer

_UNUSUAL = re.compile(r"[.*$~<>:]|\[(?!nH\])")
_NUMBERED_STAR = re.compile(r"\[\d+\*|\*:\d")
_RADICAL = Chem.RWMol(Chem.MolFromSmarts("*"))
_RADICAL.ReplaceAtom(0, rdqueries.NumRadicalElectronsGreaterQueryAtom(0))
_MAY_BE_R_GROUPS = "its numbered * atoms were read as the ends of a repeat unit, not R groups"
_DEUTERATED = "deuterated; the models know the ordinary compound only"


class Structure(NamedTuple):
    """What a cell holds.

    Attributes:
        components: The canonical SMILES of each pure substance, in the order written. A blend
            or a copolymer has several. The ions of a salt are one, as `cation.anion`.
        labelled: The same, with their deuterium kept.
        doubts: Reasons to trust a prediction less, such as deuterium or a minor tautomer.
        notes: Remarks on how the cell was understood.
    """

    components: tuple[str, ...]
    labelled: tuple[str, ...]
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def read_structure(cell: object) -> Structure:
    """Read a structure, so that every spelling of it and its mirror image give one result.

    Args:
        cell: SMILES, CXSMILES, InChI, a MOL block, an RDKit molecule or its binary form.

    Raises:
        NotAStructure: The cell is a text in none of these notations.
        BadStructure: It is no definite, neutral, closed-shell structure, or it is too large.

    >>> read_structure("OCC.O").components
    ('CCO', 'O')
    """
    try:
        mol = plain_smiles(cell) if isinstance(cell, str) else None
        if mol is not None:
            return _structure(mol)
        drawn, doubts = as_drawn(cell)
        found = _structure(through_smiles(drawn))
    except BadStructure:
        raise
    except (ValueError, RuntimeError) as error:
        raise BadStructure(f"RDKit cannot handle this structure: {error}") from error
    return found._replace(doubts=_each(doubts, found.doubts))


def canonical_smiles(structure: object) -> str:
    """The canonical SMILES of one molecule, repeat unit or salt, the same for its mirror image.

    Args:
        structure: Anything that `read_structure` takes.

    Raises:
        BadStructure: As `read_structure` does, and for a blend, a copolymer or deuterium,
            which one plain SMILES cannot stand for.

    >>> canonical_smiles("*OCCOCC*")
    '*CCO*'
    """
    units, labelled, *_ = read_structure(structure)
    if labelled != units:
        raise BadStructure("holds the isotope 2H; models know natural abundance only")
    if len(units) > 1 and all("*" in unit for unit in units):
        raise BadStructure("a copolymer, where one repeat unit is needed")
    if len(units) > 1:
        raise BadStructure("a mixture: one molecule is needed")
    return units[0]


def _each(*remarks: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(itertools.chain(*remarks)))


def _structure(mol: Chem.Mol) -> Structure:
    smiles = Chem.MolToSmiles(mol)
    if not (
        _UNUSUAL.search(NITRO.sub("", smiles) if "+" in smiles else smiles)
        or any(map(mol.HasSubstructMatch, tautomer_patterns(smiles)))
        or may_have_other_forms(mol, smiles)
    ):
        return Structure((smiles,), (smiles,))
    if "." not in smiles and not Chem.GetFormalCharge(mol):
        return _part(mol, smiles)
    parts = Chem.GetMolFrags(mol, asMols=True)
    charges = {
        at: charge for at, part in enumerate(parts) if (charge := Chem.GetFormalCharge(part))
    }
    for at in charges:
        check_ion(parts[at])
    components, labelled, doubts, notes = zip(
        *(_part(part, Chem.MolToSmiles(part)) for part in parts), strict=True
    )
    return Structure(
        _joined(components, charges), _joined(labelled, charges), _each(*doubts), _each(*notes)
    )


def _joined(parts: tuple[tuple[str], ...], charges: dict[int, int]) -> tuple[str, ...]:
    """The parts in order, with all ions as one salt in the place of the first."""
    joined = {at: part for at, (part,) in enumerate(parts) if at not in charges}
    if charges:
        joined[min(charges)] = salt_of([parts[at][0] for at in charges], list(charges.values()))
    return tuple(joined[at] for at in sorted(joined))


def _part(mol: Chem.Mol, smiles: str) -> Structure:
    """Of one connected molecule, ion or repeat unit."""
    _check(mol, smiles)
    notes = [_MAY_BE_R_GROUPS] if _NUMBERED_STAR.search(smiles) else []
    mol, smiles = normalised(mol, smiles)
    if "[2H" in smiles:
        return _deuterated(mol, smiles, tuple(notes))
    chosen = _one_form(mol, smiles)
    doubts: tuple[str, ...] = ()
    if patterns := tautomer_patterns(chosen):
        mol = mol if chosen == smiles else Chem.MolFromSmiles(chosen)
        if any(map(mol.HasSubstructMatch, patterns)):
            mol, usual = usual_tautomer(mol, chosen)
            doubts = tautomer_doubts(mol, usual)
            if usual != chosen:
                chosen = _one_form(mol, usual)
                notes.append(f"read as its tautomer {without_handedness(chosen)}")
    chosen = without_handedness(chosen)
    return Structure((chosen,), (chosen,), doubts, tuple(notes))


def _one_form(mol: Chem.Mol, smiles: str) -> str:
    """With one choice of Kekulé form and of cut."""
    smiles = preferred_form(smiles) if may_have_other_forms(mol, smiles) else smiles
    return canonical_repeat_unit(smiles) if "*" in smiles else smiles


def _deuterated(mol: Chem.Mol, smiles: str, notes: tuple[str, ...]) -> Structure:
    light = Chem.MolFromSmiles(smiles.replace("[2H", "[H"))
    ordinary = _part(light, Chem.MolToSmiles(light))
    smiles = _one_form(mol, smiles)
    sizes = {Chem.MolFromSmiles(each).GetNumHeavyAtoms() for each in (smiles, *ordinary.components)}
    if len(sizes) > 1:
        raise BadStructure("a polymer with deuterium in only some of its repeat units")
    doubts, notes = (_DEUTERATED, *ordinary.doubts), _each(notes, ordinary.notes)
    return Structure(ordinary.components, (without_handedness(smiles),), doubts, notes)


def _check(mol: Chem.Mol, smiles: str) -> None:
    if re.search(r"[$~<>]", smiles):
        raise BadStructure("a dative, quadruple or unspecified bond")
    if re.search(r":(?!\d+\])", smiles):
        raise BadStructure("an aromatic bond outside an aromatic ring")
    if "[" not in smiles:
        return
    if not mol.GetNumHeavyAtoms():
        raise BadStructure("no heavy atom")
    if isotope := re.search(r"\[(?!2H[:\]])(\d+[A-Za-z][a-z]?)", smiles):
        raise BadStructure(f"holds the isotope {isotope[1]}; models know natural abundance only")
    for atom in mol.GetSubstructMatch(_RADICAL):
        symbol = mol.GetAtomWithIdx(atom).GetSymbol()
        raise BadStructure(f"a radical on {symbol}; is a hydrogen missing?")
