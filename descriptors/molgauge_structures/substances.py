"""From a cell to the pure substances that it holds, each as one canonical SMILES."""

import re
from typing import NamedTuple

from rdkit import Chem
from rdkit.Chem import rdqueries

from molgauge_structures.errors import BadStructure
from molgauge_structures.kekule import may_have_other_forms, preferred_form
from molgauge_structures.normalising import may_be_enol, normalised, without_handedness
from molgauge_structures.parsing import parse
from molgauge_structures.repeat_units import canonical_repeat_unit
from molgauge_structures.salts import salt_of

_UNUSUAL = re.compile(r"[.*$~<>:]|\[(?!nH\])")
_RADICAL = rdqueries.NumRadicalElectronsGreaterQueryAtom(0)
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
    mol = parse(cell)
    try:
        smiles = Chem.MolToSmiles(mol)
        if _UNUSUAL.search(smiles) or may_be_enol(smiles) or may_have_other_forms(mol, smiles):
            return _unusual(mol, smiles)
    except BadStructure:
        raise
    except (ValueError, RuntimeError) as error:
        raise BadStructure(f"RDKit cannot handle this structure: {error}") from error
    return Structure((smiles,), (smiles,))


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
    units = _unlabelled(read_structure(structure))
    if len(units) > 1 and all("*" in unit for unit in units):
        raise BadStructure("a copolymer, where one repeat unit is needed")
    if len(units) > 1:
        raise BadStructure("a mixture: one molecule is needed")
    return units[0]


def canonical_units(structure: object) -> list[str]:
    """Like `canonical_smiles`, but a copolymer gives its repeat units, and a salt is refused."""
    units = _unlabelled(read_structure(structure))
    if len(units) > 1 and not all("*" in unit for unit in units):
        raise BadStructure("a mixture: one molecule is needed")
    if "." in units[0]:
        raise BadStructure("a salt: one molecule is needed")
    return list(units)


def _unlabelled(structure: Structure) -> tuple[str, ...]:
    if structure.labelled != structure.components:
        raise BadStructure("holds the isotope 2H; models know natural abundance only")
    return structure.components


def _unusual(mol: Chem.Mol, smiles: str) -> Structure:
    labelled = _components(mol, smiles)
    if "[2H" not in smiles:
        return Structure(labelled, labelled)
    ordinary = tuple(canonical_smiles(each.replace("[2H", "[H")) for each in labelled)
    return Structure(ordinary, labelled, (_DEUTERATED,))


def _components(mol: Chem.Mol, smiles: str) -> tuple[str, ...]:
    parts = Chem.GetMolFrags(mol, asMols=True) if "." in smiles else (mol,)
    written = [
        _canonical(part, Chem.MolToSmiles(part) if "." in smiles else smiles) for part in parts
    ]
    ions = [at for at, part in enumerate(parts) if Chem.GetFormalCharge(part)]
    if ions:
        written[ions[0]] = salt_of([written[at] for at in ions])
    return tuple(each for at, each in enumerate(written) if at not in ions[1:])


def _canonical(mol: Chem.Mol, smiles: str) -> str:
    if "[" in smiles:
        _check_atoms(mol, smiles)
    if re.search(r"[$~<>]", smiles):
        raise BadStructure("a dative, quadruple or unspecified bond")
    if re.search(r":(?!\d+\])", smiles):
        raise BadStructure("an aromatic bond outside an aromatic ring")
    smiles = normalised(mol, smiles)
    if may_have_other_forms(mol, smiles):
        smiles = preferred_form(smiles)
    return canonical_repeat_unit(smiles) if "*" in smiles else without_handedness(smiles)


def _check_atoms(mol: Chem.Mol, smiles: str) -> None:
    if not mol.GetNumHeavyAtoms():
        raise BadStructure("no heavy atom")
    if isotope := re.search(r"\[(?!2H[^a-z])(\d+[A-Za-z][a-z]?)", smiles):
        raise BadStructure(f"holds the isotope {isotope[1]}; models know natural abundance only")
    radicals = mol.GetAtomsMatchingQuery(_RADICAL)
    if len(radicals) and not Chem.GetFormalCharge(mol) * (mol.GetNumAtoms() == 1):
        raise BadStructure(f"a radical on {radicals[0].GetSymbol()}; is a hydrogen missing?")
