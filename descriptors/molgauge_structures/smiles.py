"""Reading SMILES, and the fields of a CXSMILES that are known to be harmless."""

import re

from rdkit import Chem, rdBase

from molgauge_structures.errors import BadStructure, NotAStructure
from molgauge_structures.limits import MAX_HEAVY_ATOMS, MAX_RINGS, TOO_MANY_ATOMS, check_size

# RDKit stops reading at a space or a stray character, and returns what came before.
_SMILES = re.compile(r"[A-Za-z0-9()\[\]=#$:~/\\@+\-.%*<>]++")
_EXTENDED = re.compile(rf"({_SMILES.pattern})(?:[ \t]+\|([ -~]*)\|)?")
_NAME = re.compile(r"(?!.*\[).*[ad-gi-kmqt-z]")
_TOO_SHORT_TO_BE_LARGE = 2 * MAX_RINGS
_PLAIN = re.compile(r"(?:[BCNOPSFIlrcnops0-9()=#*.-]++|\[(?:nH|[Nn]\+|[NO]-|Si|CH?)\])++")
_LONE_CENTRE = re.compile(r"[^@]*\[C@@?H?\][^@]*")
# RDKit removes a hydrogen atom before it checks its bonds.
_ODD_HYDROGEN = re.compile(r"[=#$:~<>]\[H[\]:]|\[H(?::\d+)?\][=#$:~<(%\d]")
_PLAIN_CHECKS = Chem.SANITIZE_ALL ^ (
    Chem.SANITIZE_SETCONJUGATION
    | Chem.SANITIZE_SETHYBRIDIZATION
    | Chem.SANITIZE_CLEANUP_ORGANOMETALLICS
    | Chem.SANITIZE_CLEANUPCHIRALITY
    | Chem.SANITIZE_CLEANUPATROPISOMERS
)
_KEEPING_HYDROGENS = Chem.SmilesParserParams()
_KEEPING_HYDROGENS.removeHs = False

_LIST = r"\d[\d.:]*+(?:,\d[\d.:]*+)*+"
_FIELD = re.compile(
    rf"""(?:
        (?P<read>
            \([^()]*\) | \$[^$]*\$                    # coordinates; labels or values of atoms
          | (?:a|[o&]\d+|w[UD]?|c|t|ctu|\^\d):{_LIST} # stereochemistry; radicals
          | atomProp:[^,]* | SgD:{_LIST}[^,(]*(?:\([^()]*\))?
          | Sg:\w+:\d+(?:,\d+)*+(?::[^:,]*+(?:,(?:\d+|f)\b)*+)*+(?:\([^()]*\))?
        )
        # Relative configuration, grouping, lone pairs, bridges' stereo, nesting of brackets.
      | r | (?:r|f|lp|LP|T[HLE]B|SgH):{_LIST}
    )(?:,|\Z)""",
    re.VERBOSE,
)
_REFUSED = {
    "LN": "a link node, which repeats an atom any number of times",
    "m": "a bond whose position varies",
    "RG": "R groups",
    "LOG": "R groups",
    "LO": "R groups",
    "rb": "a query for ring bonds",
    "s": "a query for substituents",
    "u": "a query for unsaturation",
    "C": "a dative bond",
    "H": "a hydrogen bond",
    "Z": "a bond of order zero",
}


def plain_smiles(text: str) -> Chem.Mol | None:
    """The molecule, if the text is a valid SMILES and nothing more. This runs for every row."""
    if len(text) > _TOO_SHORT_TO_BE_LARGE:
        return None
    if "@" in text and _LONE_CENTRE.fullmatch(text):
        text = text.replace("@", "")  # it would be dropped later, at the cost of a second reading
    if _PLAIN.fullmatch(text):
        # With no stereochemistry or hydrogen atoms to find, a third of RDKit's work is spared.
        mol = Chem.MolFromSmiles(text, False)
        return None if mol is None or Chem.SanitizeMol(mol, _PLAIN_CHECKS, True) else mol
    if not _SMILES.fullmatch(text) or _NAME.match(text) or _ODD_HYDROGEN.search(text):
        return None
    return Chem.MolFromSmiles(text)


def read_smiles(text: str) -> Chem.Mol:
    """A SMILES or CXSMILES with all its atoms in the order written, hydrogens included."""
    match = _EXTENDED.fullmatch(text)
    if not match or _NAME.match(match[1]):
        raise _not_smiles(text)
    smiles, extension = match.groups("")
    if len(smiles) > 50 * MAX_HEAVY_ATOMS:
        raise BadStructure(TOO_MANY_ATOMS)
    raw = Chem.MolFromSmiles(smiles, sanitize=False)
    if raw is None:
        raise _not_smiles(smiles)
    check_size(raw)
    fields = _harmless_fields(extension)
    mol = Chem.MolFromSmiles(
        f"{smiles} |{','.join(fields)}|" if fields else smiles, _KEEPING_HYDROGENS
    )
    if mol is None and (problem := chemistry_problem(raw)):
        raise NotAStructure(f"not valid SMILES: {problem}")
    if mol is None or not _fits(mol, fields):
        raise BadStructure("the part of this CXSMILES between | and | does not fit its atoms")
    return mol


def chemistry_problem(unsanitised: Chem.Mol) -> str:
    """Why RDKit would not sanitise a molecule; empty if it would."""
    with rdBase.BlockLogs():
        problems = Chem.DetectChemistryProblems(unsanitised)
    if problems and "Valence" in problems[0].GetType():
        atom = unsanitised.GetAtomWithIdx(problems[0].GetAtomIdx())
        return f"too many bonds on {atom.GetSymbol()}"
    return "its aromatic atoms cannot be kekulised" if problems else ""


def _not_smiles(text: str) -> NotAStructure:
    stray = text[match.end() if (match := _SMILES.match(text)) else 0 :][:1]
    if _NAME.match(text.partition("|")[0]):
        return NotAStructure("looks like a name: a structure is needed, as SMILES or InChI")
    if stray:
        what = "a space" if stray == " " else repr(stray)
        return NotAStructure(f"not valid SMILES: it holds {what}")
    return NotAStructure("not valid SMILES")


def _harmless_fields(extension: str) -> list[str]:
    """The fields that RDKit is to read. It would pass over an unknown one in silence."""
    fields, at = [], 0
    while at < len(extension):
        field = _FIELD.match(extension, at)
        if not field:
            name = re.split("[:,]", extension[at : at + 20])[0]
            unknown = f"{name!r}, whose meaning in a CXSMILES is not known"
            raise BadStructure(f"holds {_REFUSED.get(name, unknown)}")
        if field["read"]:
            fields.append(field["read"])
        at = field.end()
    return fields


def _fits(mol: Chem.Mol, fields: list[str]) -> bool:
    """RDKit drops labels and brackets whose atoms do not exist."""
    groups = [field.split(":") for field in fields if field.startswith("Sg")]
    listed = [group[2 if group[0] == "Sg" else 1].count(",") + 1 for group in groups]
    labels = [field.rstrip("$;") for field in fields if field.startswith("$")]
    return listed == [len(group.GetAtoms()) for group in Chem.GetMolSubstanceGroups(mol)] and all(
        re.sub(r"&#\d+;", "", each).count(";") < mol.GetNumAtoms() for each in labels
    )
