"""From whatever a user wrote to one canonical SMILES for each substance."""

import re

from rdkit import Chem, rdBase

from molgauge_structures.errors import BadStructure, NotAStructure
from molgauge_structures.normalising import preferred_tautomer

MAX_HEAVY_ATOMS = 1000
MAX_RINGS = 150
MAX_CHARACTERS = 500_000

# RDKit stops reading at a space or a stray character, and returns what came before.
_SMILES = re.compile(r"[A-Za-z0-9()\[\]=#$:~/\\@+\-.%*<>]+(?P<extension> +\|[ -~]*\|)?")
_NAME = re.compile(r"(?!.*\[).*[ad-gi-kmqt-z]")
_TOO_SHORT_TO_BE_LARGE = 2 * MAX_RINGS
_PLAIN = re.compile(r"(?:[BCNOPSFIlrcnops0-9()=#-]++|\[(?:nH|[Nn]\+|O-|Si|CH?)\])++")
_LONE_CENTRE = re.compile(r"[^@]*\[C@@?H?\][^@|]*")
_PLAIN_CHECKS = Chem.SANITIZE_ALL ^ (
    Chem.SANITIZE_SETCONJUGATION
    | Chem.SANITIZE_SETHYBRIDIZATION
    | Chem.SANITIZE_CLEANUP_ORGANOMETALLICS
    | Chem.SANITIZE_CLEANUPCHIRALITY
)


def parse(structure: object) -> Chem.Mol:
    if isinstance(structure, str):
        return _read_text(structure)
    if isinstance(structure, bytes):
        try:
            structure = Chem.Mol(structure)
        except RuntimeError as error:
            raise BadStructure("not a molecule that this version of RDKit can read") from error
    if isinstance(structure, Chem.Mol):
        return _through_smiles(structure)
    if structure is None or str(structure) in ("nan", "<NA>"):
        raise BadStructure("no structure")
    raise BadStructure("not a structure: SMILES, InChI or a MOL block is needed")


def _read_text(text: str) -> Chem.Mol:
    if len(text) > MAX_CHARACTERS:
        raise BadStructure(f"longer than the limit of {MAX_CHARACTERS:,} characters")
    if "@" in text and _LONE_CENTRE.fullmatch(text):
        text = text.replace("@", "")  # it would be dropped later, at the cost of a second reading
    if len(text) <= _TOO_SHORT_TO_BE_LARGE and _PLAIN.fullmatch(text):
        # With no stereochemistry or hydrogen atoms to find, a third of RDKit's work is spared.
        mol = Chem.MolFromSmiles(text, False)
        if mol is not None and not Chem.SanitizeMol(mol, _PLAIN_CHECKS, True):
            return mol
    stripped = text.strip()
    if match := _SMILES.fullmatch(stripped):
        return _read_smiles(stripped, bool(match["extension"]))
    if not stripped:
        raise BadStructure("no structure")
    if "M  END" in text:
        return _read_mol_block(text)
    if stripped.startswith("InChI="):
        return _read_inchi(stripped)
    if _NAME.match(stripped):
        raise NotAStructure(_explain(stripped))
    stray = stripped[match.end() if (match := _SMILES.match(stripped)) else 0]
    raise NotAStructure(f"not valid SMILES: it holds {'a space' if stray == ' ' else repr(stray)}")


def _read_smiles(smiles: str, has_extension: bool = False) -> Chem.Mol:
    if smiles.startswith("InChI="):
        return _read_inchi(smiles)
    if has_extension and re.search(r"[|,](Sg|LN|m):", smiles):
        raise BadStructure("a variable or bracketed structure; write a repeat unit with two *")
    if len(smiles) > _TOO_SHORT_TO_BE_LARGE:
        _check_size(Chem.MolFromSmiles(smiles, sanitize=False))
    mol = Chem.MolFromSmiles(smiles)
    if mol is None:
        raise NotAStructure(_explain(smiles))
    if has_extension and _is_mixture_of_diastereomers(mol):
        for atom in mol.GetAtoms():
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    return mol


def _read_mol_block(block: str) -> Chem.Mol:
    _check_size(Chem.MolFromMolBlock(block, sanitize=False))
    mol = Chem.MolFromMolBlock(block)
    if mol is None:
        raise BadStructure("not a valid MOL block")
    return _through_smiles(mol)


def _read_inchi(inchi: str) -> Chem.Mol:
    mol = None if re.search(r"[^!-~]", inchi) else Chem.MolFromInchi(inchi)
    if mol is None:
        raise BadStructure("not a valid InChI")
    if len(Chem.GetMolFrags(mol)) > 1:
        raise BadStructure("an InChI of several parts: a salt, a mixture or a metal compound")
    _check_size(mol)
    return _through_smiles(preferred_tautomer(mol) if "(H" in inchi else mol)


def _through_smiles(mol: Chem.Mol) -> Chem.Mol:
    """Whatever state a molecule came in, reading its SMILES leaves it like any other."""
    if not mol.GetNumAtoms():
        raise BadStructure("no structure")
    _check_size(mol)
    for group in Chem.GetMolSubstanceGroups(mol):
        if group.GetProp("TYPE") in ("SRU", "COP", "MON", "MER", "CRO", "GRA", "GEN"):
            raise BadStructure("a bracketed polymer; write a repeat unit with two *")
    parameters = Chem.SmilesWriteParams()
    parameters.canonical = False  # a copolymer's fractions follow the order of its units
    try:
        smiles = Chem.MolToCXSmiles(mol, parameters, Chem.CXSmilesFields.CX_ENHANCEDSTEREO)
    except (ValueError, RuntimeError) as error:
        raise BadStructure(f"RDKit cannot handle this structure: {error}") from error
    return _read_smiles(smiles, "|" in smiles)


def _check_size(mol: Chem.Mol | None) -> None:
    if mol is None:
        return
    if mol.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS or mol.GetNumAtoms() > 4 * MAX_HEAVY_ATOMS:
        raise BadStructure(f"larger than the limit of {MAX_HEAVY_ATOMS:,} heavy atoms")
    if mol.GetNumBonds() - mol.GetNumAtoms() + 1 > MAX_RINGS:
        raise BadStructure(f"more than the limit of {MAX_RINGS} rings")


def _explain(text: str) -> str:
    """Why RDKit would not read a text as SMILES."""
    with rdBase.BlockLogs():
        raw = Chem.MolFromSmiles(text, sanitize=False) if _SMILES.fullmatch(text) else None
        problems = Chem.DetectChemistryProblems(raw) if raw else ()
    if problems and "Valence" in problems[0].GetType():
        symbol = raw.GetAtomWithIdx(problems[0].GetAtomIdx()).GetSymbol()  # type: ignore[union-attr]
        return f"not valid SMILES: too many bonds on {symbol}"
    if problems:
        return "not valid SMILES: its aromatic atoms cannot be kekulised"
    if _NAME.match(text):
        return "looks like a name: a structure is needed, as SMILES or InChI"
    return "not valid SMILES"


def _is_mixture_of_diastereomers(mol: Chem.Mol) -> bool:
    """A group marked `and` or `or` fixes relative configuration only if it holds all centres."""
    centres = sum(a.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED for a in mol.GetAtoms())
    return any(
        group.GetGroupType() != Chem.StereoGroupType.STEREO_ABSOLUTE
        and len(group.GetAtoms()) < centres
        for group in mol.GetStereoGroups()
    )
