"""One form for the tautomers of a substance, or a doubt where the usual form is not sure."""

import re

from rdkit import Chem
lazy from rdkit.Chem.MolStandardize import rdMolStandardize

from molgauge_structures.shifts import Shift

_MOST_FORMS = 64
_NH = Chem.MolFromSmarts("[#7;!H0]")

# A search for a pattern costs ten looks at the canonical SMILES, so each rule has its hints.
_ANY_HINT = re.compile(r"[nP]|=(?<!^O=)(?!O)|=O(?<=[N\d]=O)|^O=N|C\(=O(?<=[)\d]C\(=O)")
_DOUBLE = r"=(?<!^O=)(?!O)"
_HYDROXYL = r"^[OS][^=]|[OS](?<!=.)(?:\)|$)"


class _Hints:
    def __init__(self, *patterns: str) -> None:
        self._searches = [re.compile(pattern).search for pattern in patterns]

    def __call__(self, smiles: str) -> bool:
        for search in self._searches:  # noqa: SIM110, as a generator would double the time
            if not search(smiles):
                return False
        return True


_IMIDIC_ACID = Shift("[O,S;H1;+0]-[C,P,S]=[NX2;+0]", (2, 1))
_TO_USUAL_FORM = {
    _Hints(_DOUBLE, _HYDROXYL): [
        # A liquid 1,3-dicarbonyl is one equilibrium of its keto and enol forms.
        Shift("[OH]-[CX3;!$(C-[OH0,N,S])]=[CX3;!$(C-[O,N]);$(C-[CX3;!$(C-[OH])]=O)]", (2, 1)),
        # Other enols are stable only in a ring and beside a carbonyl, as in ascorbic acid.
        Shift("[OX2H]-[CX3;!$(C(=@C)-C=O);!$(C=@C-C=O)]=[CX3]", (2, 1)),
    ],
    _Hints(_DOUBLE, "N", _HYDROXYL): [_IMIDIC_ACID],
    _Hints("S", _DOUBLE, _HYDROXYL): [Shift("[OX2H]-[CX3]=[SX1]", (2, 1))],
    _Hints("P", _HYDROXYL): [
        Shift("[O,S;H1;+0]-[PX3;+0;v3]", (2,)),
        Shift("[SX2H]-[PX4]=O", (2, 1)),
    ],
    _Hints("n", _HYDROXYL): [  # 2- and 4-pyridones
        Shift("[O,S;H1;+0]-c1:[nX2;+0]:c:c:c:c1", (2,), to=2),
        Shift("[O,S;H1;+0]-c1:c:c:[nX2;+0]:c:c1", (2,), to=4),
    ],
    _Hints(r"\[nH", "="): [Shift("[nH;+0]1:c:[nX2;+0]:c(=[O,S]):a:a1", (), to=2)],
}
# A proton between two nitrogens sits on both, so any one form will do.
_MOBILE = {
    _Hints(r"\[nH", "n.*n"): [
        Shift("[nH;+0]1:[nX2;+0]:a:a:a1", (), to=1),
        Shift("[nH;+0]1:a:[nX2;+0]:a:a1", (), to=2),
    ],
    _Hints(_DOUBLE, "N.*N"): [Shift("[NX3;!H0;+0]-[CX3]=[NX2;+0]", (2, 1))],
}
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
_MINOR = {
    hints: {name: Chem.MolFromSmarts(smarts) for name, smarts in forms.items()}
    for hints, forms in {
        _Hints("n", _HYDROXYL): {
            "lactam or thione": "[O,S;H1]-[$(c:[nX2]),$(c1:a:a:[nX2]:a:a1),$(c(:[nH]):a:c=O)]"
        },
        _Hints(r"\[nH", _DOUBLE): {"amino": "[NX2]=[$(c:[nH]),$(c1:a:a:[nH]:a:a1)]"},
        _Hints(_DOUBLE, "N"): {
            "imine": "[NX3;!H0;!$(N-[!C]);!$(N-C=[!C])]-[CX3;!$(C-*=,#[!#6])]"
            "=[CX3;!$(C-[!#6]);!$(C-*=,#[!#6])]"
        },
        _Hints(r"\[N\+", _DOUBLE, _HYDROXYL): {"nitro": "[OH]-[N+]([O-])=C"},
        _Hints("N=O|O=N"): {"oxime": "O=[NX2]-[CX4;!H0]"},
        _Hints(r"=.*=.*=", "1"): {
            "phenol": "O=[$(C1C=CC=C[CX4;!H0]1),$(C1C=C[CX4;!H0]C=C1)]",
        },
        _Hints(r"\d=O|[)\d]C\(=O", "=.*="): {"enol": "O=[C;r5,r6](@[CH2])@C(=O)@[#6]"},
    }.items()
}


def may_be_tautomer(mol: Chem.Mol, smiles: str) -> bool:
    """Whether `usual_tautomer` or `tautomer_doubts` has anything to do. It runs for every row."""
    if not _ANY_HINT.search(smiles):
        return False
    shifts = _hinted(_TO_USUAL_FORM, smiles) + _hinted(_MOBILE, smiles)
    return any(mol.HasSubstructMatch(shift.pattern) for shift in shifts) or bool(
        tautomer_doubts(mol, smiles)
    )


def usual_tautomer(mol: Chem.Mol, smiles: str) -> str:
    """The canonical SMILES of the form that stands for all, from any form and its own."""
    for shift in _hinted(_TO_USUAL_FORM, smiles):
        if (shifted := shift.everywhere(mol)) is not mol:
            mol = Chem.MolFromSmiles(Chem.MolToSmiles(shifted))
            return usual_tautomer(mol, Chem.MolToSmiles(mol))
    shifts, forms = _hinted(_MOBILE, smiles), [mol]
    seen = {_hydrogens(mol)} if shifts else set()
    for form in forms:
        for other in (other for shift in shifts for other in shift.once(form)):
            if (hydrogens := _hydrogens(other)) not in seen:
                seen.add(hydrogens)
                forms.append(other)
        if len(forms) > _MOST_FORMS:
            return smiles
    return smiles if len(forms) == 1 else str(Chem.CanonSmiles(min(map(_preference, forms))[-1]))


def tautomer_doubts(mol: Chem.Mol, smiles: str) -> tuple[str, ...]:
    return tuple(
        f"may be a minor tautomer; try its {name} form"
        for hints, forms in _MINOR.items()
        if hints(smiles)
        for name, pattern in forms.items()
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


def _hinted(rules: dict[_Hints, list[Shift]], smiles: str) -> list[Shift]:
    return [shift for hints, shifts in rules.items() if hints(smiles) for shift in shifts]


def _hydrogens(mol: Chem.Mol) -> frozenset[tuple[int, int]]:
    atoms = (mol.GetAtomWithIdx(at) for (at,) in mol.GetSubstructMatches(_NH))
    return frozenset((atom.GetIdx(), atom.GetTotalNumHs()) for atom in atoms)


def _preference(mol: Chem.Mol) -> tuple[list[int], str, str]:
    counts = [-len(mol.GetSubstructMatches(pattern)) for pattern in _PREFERRED]
    return counts, Chem.MolToSmiles(mol, isomericSmiles=False), Chem.MolToSmiles(mol)
