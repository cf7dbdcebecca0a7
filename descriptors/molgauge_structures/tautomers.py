"""One form for the tautomers of a substance, or a doubt where the usual form is not sure."""

import itertools
import re
from functools import cache
from typing import NamedTuple

from rdkit import Chem
lazy from rdkit.Chem.MolStandardize import rdMolStandardize

from molgauge_structures.shifts import Shift, reread

_MOST_FORMS = 64
_NH = Chem.MolFromSmarts("[#7;!H0]")

# A search for a pattern costs twenty looks at the canonical SMILES, so each rule names the
# hints that the text must show. `C=X` is a double bond to anything but oxygen.
_HINTS = {
    "C=X": r"=(?<!^O=)(?!O)",
    "C=C": r"=(?<![NOS]=)[C\d%]",
    "diene": r"=(?<!^O=)(?!O).*=(?!O)",
    "OH": r"^[OS][^=]|[OS](?<!=.)(?:\)|$)",
    "N": "N",
    "NN": "N.*N",
    "N+": r"\[N\+",
    "N=O": "N=O|O=N",
    "n": "n",
    "nHn": r"n.*\[nH|\[nH.*n",
    "nH": r"\[nH",
    "P": "P",
    "S": "S",
    "dione": r"\d=O|O\)C\(=O|^O=C\dC\(=O",
}
_SEARCHES = [re.compile(pattern).search for pattern in _HINTS.values()]
_ANY_HINT = re.compile(rf"[nP]|{_HINTS['C=X']}|N=O|^O=N|{_HINTS['dione']}")

_IMIDIC_ACID = Shift("[O,S;H1;+0]-[C,P,S]=[NX2;+0]", (2, 1))
_TO_USUAL_FORM = [
    # A liquid 1,3-dicarbonyl is one equilibrium of its keto and enol forms.
    (
        "OH C=C",
        Shift("[OH]-[CX3;!$(C-[OH0,N,S])]=[CX3;!$(C-[O,N]);$(C-[CX3;!$(C-[OH])]=O)]", (2, 1)),
    ),
    # Other enols are stable only in a ring and beside a carbonyl, as in ascorbic acid.
    ("OH C=C", Shift("[OX2H]-[CX3;!$(C(=@C)-C=O);!$(C=@C-C=O)]=[CX3]", (2, 1))),
    ("OH C=X N", _IMIDIC_ACID),
    ("OH C=X S", Shift("[OX2H]-[CX3]=[SX1]", (2, 1))),
    ("OH P", Shift("[O,S;H1;+0]-[PX3;+0;v3]", (2,))),  # phosphites
    ("OH P S", Shift("[SX2H]-[PX4]=O", (2, 1))),
    ("OH n", Shift("[O,S;H1;+0]-c1:[nX2;+0]:c:c:c:c1", (2,), to=2)),  # pyridones
    ("OH n", Shift("[O,S;H1;+0]-c1:c:c:[nX2;+0]:c:c1", (2,), to=4)),
    # Pyrimidin-4-ones. Between two carbonyls the proton would move to and fro for ever.
    ("nHn", Shift("[nH;+0;!$(n:c=[O,S])]1:c:[nX2;+0]:c(=[O,S]):a:a1", (), to=2)),
]
# A proton moves quickly between two nitrogens. Of the forms, `_PREFERRED` chooses one.
_MOBILE = [
    ("nHn", Shift("[nH;+0]1:[nX2;+0]:a:a:a1", (), to=1)),
    ("nHn", Shift("[nH;+0]1:a:[nX2;+0]:a:a1", (), to=2)),
    ("C=X NN", Shift("[NX3;!H0;+0]-[CX3]=[NX2;+0]", (2, 1))),
]
_PREFERRED = [
    Chem.MolFromSmarts(smarts)
    for smarts in (
        "[$([nH]:[$([aR2]),$(c=*)])]",  # 1H-indazole
        "[$([nH]:n)]",  # 1H-1,2,4-triazole
        "[$([nH]:c)]",  # 1H-tetrazole
        "[$([NX2](=C)-[!#6,a,$(C=,#*)])]",  # amidoximes, cyanoguanidines
        "[$([NX2;R]=C)]",
    )
]
_MINOR = [
    (hints, (Chem.MolFromSmarts(smarts), usual))
    for hints, smarts, usual in (
        (
            "OH n",
            "[O,S;H1]-[$(c:[nX2]),$(c1:a:a:[nX2]:a:a1),$(c(:[nH]):a:c=O)]",
            "lactam or thione",
        ),
        ("C=X nH N", "[NX2]=[$(c:[nH]),$(c1:a:a:[nH]:a:a1)]", "amino"),
        (
            "C=C N",
            "[NX3;!H0;!$(N-[!C]);!$(N-C=[!C])]-[CX3;!$(C-*=,#[!#6])]"
            "=[CX3;!$(C-[!#6]);!$(C-*=,#[!#6])]",
            "imine",
        ),
        ("OH C=X N+", "[OH]-[N+]([O-])=C", "nitro"),
        ("N=O", "O=[NX2]-[CX4;!H0]", "oxime"),
        ("diene", "O=[$(C1C=CC=C[CX4;!H0]1),$(C1C=C[CX4;!H0]C=C1)]", "phenol"),
        ("dione", "O=[C;r5,r6](@[CH2])@C(=O)@[#6]", "enol"),
    )
]


class _Rules(NamedTuple):
    """Those whose hints a SMILES shows."""

    to_usual_form: list[Shift]
    mobile: list[Shift]
    minor: list[tuple[Chem.Mol, str]]
    patterns: list[Chem.Mol]


def tautomer_patterns(smiles: str) -> list[Chem.Mol]:
    """If a molecule holds none of these, it needs no `usual_tautomer` or `tautomer_doubts`."""
    return _rules(smiles).patterns if _ANY_HINT.search(smiles) else []


def usual_tautomer(mol: Chem.Mol, smiles: str) -> tuple[Chem.Mol, str]:
    """The form that stands for all, from any form. Both come with their canonical SMILES."""
    rules = _rules(smiles)
    for shift in rules.to_usual_form:
        if (shifted := shift.everywhere(mol)) is not mol:
            return usual_tautomer(*reread(shifted))
    forms, seen = [mol], {_hydrogens(mol)}
    for form in forms:
        for other in (other for shift in rules.mobile for other in shift.once(form)):
            if (hydrogens := _hydrogens(other)) not in seen:
                seen.add(hydrogens)
                forms.append(other)
        if len(forms) > _MOST_FORMS:
            return mol, smiles
    chosen = _preferred(forms) if len(forms) > 1 else mol
    return (mol, smiles) if chosen is mol else reread(chosen)


def mobile_tautomers(mol: Chem.Mol, smiles: str) -> list[str]:
    """The canonical SMILES of each form in which one proton has moved between nitrogens."""
    return [reread(form)[1] for shift in _rules(smiles).mobile for form in shift.once(mol)]


def tautomer_doubts(mol: Chem.Mol, smiles: str) -> tuple[str, ...]:
    return tuple(
        f"may be a minor tautomer; try its {usual} form"
        for pattern, usual in _rules(smiles).minor
        if mol.HasSubstructMatch(pattern)
    )


def preferred_tautomer(mol: Chem.Mol) -> Chem.Mol:
    """Of the tautomers that share a molecule's InChI, the one that a chemist would draw."""
    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetRemoveBondStereo(False)
    enumerator.SetRemoveSp3Stereo(False)
    enumerator.SetMaxTautomers(200)
    amide = mol  # first, as each amide would multiply the search
    while further := next(_IMIDIC_ACID.once(amide), None):
        amide = further
    inchi = Chem.MolToInchi(mol)
    candidates = [amide, *enumerator.Enumerate(amide)]
    candidates.sort(
        key=lambda each: (
            each.HasSubstructMatch(_IMIDIC_ACID.pattern),
            -enumerator.ScoreTautomer(each),
        )
    )
    return next((each for each in candidates if Chem.MolToInchi(each) == inchi), amide)


def _rules(smiles: str) -> _Rules:
    return _rules_for(*[not search(smiles) for search in _SEARCHES])


@cache
def _rules_for(*is_missing: bool) -> _Rules:
    missing = set(itertools.compress(_HINTS, is_missing))

    def hinted[Rule](rules: list[tuple[str, Rule]]) -> list[Rule]:
        return [rule for hints, rule in rules if missing.isdisjoint(hints.split())]

    usual, mobile, minor = hinted(_TO_USUAL_FORM), hinted(_MOBILE), hinted(_MINOR)
    patterns = [shift.pattern for shift in usual + mobile] + [pattern for pattern, _ in minor]
    return _Rules(usual, mobile, minor, patterns)


def _hydrogens(mol: Chem.Mol) -> frozenset[tuple[int, int]]:
    atoms = (mol.GetAtomWithIdx(at) for (at,) in mol.GetSubstructMatches(_NH))
    return frozenset((atom.GetIdx(), atom.GetTotalNumHs()) for atom in atoms)


def _preferred(forms: list[Chem.Mol]) -> Chem.Mol:
    """The form with most matches of each pattern in turn, and then the first in order."""
    for pattern in _PREFERRED:
        counts = [len(form.GetSubstructMatches(pattern)) for form in forms]
        forms = [form for form, count in zip(forms, counts, strict=True) if count == max(counts)]
        if len(forms) == 1:
            return forms[0]
    return min(forms, key=_order)


def _order(form: Chem.Mol) -> tuple[str, str]:
    """A C=N loses its geometry as the proton moves, so stereochemistry only breaks ties."""
    smiles = Chem.MolToSmiles(form)
    has_stereo = re.search(r"[@/\\]", smiles)
    return Chem.MolToSmiles(form, isomericSmiles=False) if has_stereo else smiles, smiles
