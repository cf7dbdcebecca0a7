"""What a molecule carries beside its atoms and bonds: labels, queries and Sgroups."""

import re
from collections import Counter
from typing import NamedTuple

from rdkit import Chem
from rdkit.Chem import rdqueries

from molgauge_structures.brackets import repeat_units
from molgauge_structures.errors import BadStructure
from molgauge_structures.labels import LABELS, abbreviation_doubts, check_label, labels_of

_MARKS = {
    "_MolFileRLabel": "an R group",
    "molAttachPoint": "an attachment point",
    "_fromAttchpt": "an attachment point",
    "molSubstCount": "a query for substituents",
    "molAtomClass": "a residue whose atoms are not drawn",
}
_query = rdqueries.AtomNumEqualsQueryAtom(0)
for _name in (*LABELS, *_MARKS):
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


def understood(mol: Chem.Mol) -> Drawing:
    """The molecule with bracketed repeat units cut out, unless its bare atoms would mislead."""
    if mol.HasProp("_molLinkNodes"):
        raise BadStructure("holds a query: a link node, which repeats an atom any number of times")
    brackets, doubts = [], []
    for group in Chem.GetMolSubstanceGroups(mol):
        kind = group.GetProp("TYPE")
        if kind == "SRU":
            brackets.append(group)
        elif kind == "SUP":
            atoms = [mol.GetAtomWithIdx(atom) for atom in group.GetAtoms()]
            doubts += abbreviation_doubts(atoms, _text(group, "LABEL"))
        elif kind == "MUL":
            _check_multiple(group)
        elif kind == "DAT":  # it may be a counter-ion, a charge or a count
            data = group.GetStringVectProp("DATAFIELDS") if group.HasProp("DATAFIELDS") else ()
            text = " ".join(data) or _text(group, "FIELDNAME")
            doubts.append(f"the text {text[:40]!r} that is attached to the structure was not used")
        else:
            raise BadStructure(f"holds {_SGROUPS.get(kind, 'an Sgroup')} ({kind})")
    if mol.HasQuery():
        # Programs save the end of a chain as "any atom", and so RDKit reads a CXSMILES' bare *.
        _check_queries(mol, may_be_any=bool(brackets) or mol.HasProp("_CXSMILES_Data"))
    marked = _marked(mol)
    _check_marks(marked)
    # RDKit saves a * as R, and an R group as R#.
    is_rdkits = mol.HasProp("_MolFileInfo") and "RDKit" in mol.GetProp("_MolFileInfo")
    if brackets:
        mol, end_groups = repeat_units(mol, brackets)
        marked, doubts = _marked(mol), [*doubts, *end_groups]
    if not is_rdkits and any("R" in labels_of(atom) for atom in marked):
        raise BadStructure("holds an R group; draw a polymer in brackets, or with * for its ends")
    return Drawing(mol, tuple(doubts))


def _text(group: Chem.SubstanceGroup, name: str) -> str:
    return group.GetProp(name).strip() if group.HasProp(name) else ""


def _marked(mol: Chem.Mol) -> list[Chem.Atom]:
    matches = mol.GetSubstructMatches(_MARKED, maxMatches=mol.GetNumAtoms())
    return [mol.GetAtomWithIdx(atom) for (atom,) in matches]


def _check_marks(atoms: list[Chem.Atom]) -> None:
    all_labels = Counter(label for atom in atoms for label in set(labels_of(atom)))
    for atom in atoms:
        for label in labels_of(atom):
            check_label(atom, label, all_labels)
        for name, what in _MARKS.items():
            if atom.HasProp(name) and atom.GetProp(name) != "0":
                raise BadStructure(f"holds {what}")


def _check_multiple(group: Chem.SubstanceGroup) -> None:
    """All the repeats of a multiple group must be among its atoms."""
    count = _text(group, "MULT") or _text(group, "LABEL")
    if count != f"{len(group.GetAtoms()) / (len(group.GetParentAtoms()) or -1):g}":
        raise BadStructure(f"a group that repeats {count[:20]!r} times; draw every atom")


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
