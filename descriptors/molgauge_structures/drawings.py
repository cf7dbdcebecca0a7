"""What a molecule carries beside its atoms and bonds: labels, queries and Sgroups."""

import re
from typing import NamedTuple

from rdkit import Chem
from rdkit.Chem import rdqueries

from molgauge_structures.brackets import repeat_units
from molgauge_structures.errors import BadStructure

MAY_BE_R_GROUPS = "its R or numbered * atoms were read as the ends of a repeat unit, not R groups"

_LABELS = ("molFileAlias", "atomLabel", "dummyLabel")
_MARKS = {
    "_MolFileRLabel": "an R group",
    "molAttachPoint": "an attachment point",
    "_fromAttchpt": "an attachment point",
    "molSubstCount": "a query for substituents",
    "molAtomClass": "a residue whose atoms are not drawn",
}
_query = rdqueries.AtomNumEqualsQueryAtom(0)
for _name in (*_LABELS, *_MARKS):
    _query.ExpandQuery(rdqueries.HasPropQueryAtom(_name), Chem.CompositeQueryType.COMPOSITE_OR)
_MARKED = Chem.RWMol(Chem.MolFromSmarts("*"))
_MARKED.ReplaceAtom(0, _query)
_SGROUPS = {
    "COP": "a copolymer bracket; join its repeat units with a dot",
    "MON": "a monomer bracket; draw the polymer's repeat unit",
    "MER": "a mer bracket; draw the polymer's repeat unit",
    "CRO": "a crosslinked polymer",
    "GRA": "a grafted polymer",
    "MOD": "a modified polymer",
    "ANY": "a query for any polymer",
    "GEN": "a generic bracket",
    "COM": "a bracket for a component of a mixture",
    "MIX": "a mixture bracket",
    "FOR": "a formulation bracket",
}


class Drawing(NamedTuple):
    mol: Chem.Mol
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def understood(mol: Chem.Mol) -> Drawing:
    """The molecule with bracketed repeat units cut out, unless its bare atoms would mislead."""
    if mol.HasProp("_molLinkNodes"):
        raise BadStructure("holds a query: a link node, which repeats an atom any number of times")
    brackets, notes = [], []
    for group in Chem.GetMolSubstanceGroups(mol):
        kind = group.GetProp("TYPE")
        if kind == "SRU":
            brackets.append(group)
        elif kind == "SUP":
            _check_abbreviation(mol, group)
        elif kind == "DAT":
            data = " ".join(
                group.GetStringVectProp("DATAFIELDS") if group.HasProp("DATAFIELDS") else ()
            )
            notes.append(f"the text {data[:40]!r} that is attached to the structure was not used")
        elif kind != "MUL":  # whose repeats are all among the atoms
            raise BadStructure(f"holds {_SGROUPS.get(kind, 'an Sgroup')} ({kind})")
    if mol.HasQuery():
        # Programs save the end of a chain as "any atom", and so RDKit reads a CXSMILES' bare *.
        _check_queries(mol, may_be_any=bool(brackets) or mol.HasProp("_CXSMILES_Data"))
    marked = mol.GetSubstructMatches(_MARKED, maxMatches=mol.GetNumAtoms())
    labels = [_checked_labels(mol.GetAtomWithIdx(atom)) for (atom,) in marked]
    has_r = any("R" in each for each in labels)
    if brackets:
        return Drawing(*repeat_units(mol, brackets), tuple(notes))
    return Drawing(mol, (), (*notes, MAY_BE_R_GROUPS) if has_r else tuple(notes))


def _checked_labels(atom: Chem.Atom) -> list[str]:
    # RDKit saves a query atom as a * whose value is the query.
    names = _LABELS if atom.GetAtomicNum() else (*_LABELS, "molFileValue")
    labels = [atom.GetProp(name).strip() for name in names if atom.HasProp(name)]
    for label in labels:
        _check_label(atom, label)
    for name, what in _MARKS.items():
        if atom.HasProp(name) and atom.GetProp(name) != "0":
            raise BadStructure(f"holds {what}")
    return labels


def _check_label(atom: Chem.Atom, label: str) -> None:
    if label and not _is_harmless(atom, label):
        if re.fullmatch(r"_?R[\d#']*", label):
            raise BadStructure(f"holds the R group {label.lstrip('_')[:30]}")
        raise BadStructure(f"an atom is labelled {label[:30]!r}; draw the group atom by atom")


def _is_harmless(atom: Chem.Atom, label: str) -> bool:
    """Whether a label only numbers its atom, or spells out what the atom is anyway."""
    if not atom.GetAtomicNum():
        return label in ("*", "star_e", "R")
    atom.UpdatePropertyCache(strict=False)
    symbol, count = atom.GetSymbol(), atom.GetTotalNumHs(includeNeighbors=True)
    hydrogens = {0: "", 1: "H"}.get(count, f"H{count}")
    spelled = symbol + hydrogens
    if label in (symbol, spelled, hydrogens + symbol, "Me" if spelled == "CH3" else symbol):
        return True
    if not re.fullmatch(rf"(?:{symbol})?\(?\d+[abAB]?'*\)?", label):
        return False
    # At the end of a chain, C12 is dodecyl and N3 is azide, unless inner atoms are numbered too.
    may_be_group = re.fullmatch(r"C(?!1$)\d+|N[23]|[OS][2-8]", label) and _is_terminal(atom)
    return not may_be_group or any(
        any(map(other.HasProp, _LABELS)) and not _is_terminal(other)
        for other in atom.GetOwningMol().GetAtoms()
    )


def _is_terminal(atom: Chem.Atom) -> bool:
    return sum(other.GetAtomicNum() != 1 for other in atom.GetNeighbors()) < 2


def _check_abbreviation(mol: Chem.Mol, group: Chem.SubstanceGroup) -> None:
    """An abbreviation holds all its atoms, unless it is a mere label on one."""
    atoms = list(group.GetAtoms())
    if len(atoms) == 1 and group.HasProp("LABEL"):
        _check_label(mol.GetAtomWithIdx(atoms[0]), group.GetProp("LABEL").strip())


def _check_queries(mol: Chem.Mol, may_be_any: bool) -> None:
    for atom in (atom for atom in mol.GetAtoms() if atom.HasQuery()):
        query = re.sub(r"^\[\d*|(?::\d+)?\]$", "", atom.GetSmarts())
        if query == "!#1" and may_be_any:
            atom.SetAtomicNum(0)  # as the list "not H", it has hydrogen's
        elif "," in query and not atom.GetQueryType():
            raise BadStructure("holds a query: a list of atoms")
        elif query != "*":
            raise BadStructure(f"holds a query atom ({atom.GetQueryType() or query[:30]})")
    for bond in mol.GetBonds():
        if bond.HasQuery():
            raise BadStructure(f"holds a query bond ({bond.GetSmarts()[:30]})")
