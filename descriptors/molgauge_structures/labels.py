"""Whether the text on a drawing says no more than its atoms do."""

import re
from collections import Counter
from collections.abc import Sequence

from rdkit import Chem

from molgauge_structures.errors import BadStructure

LABELS = ("molFileAlias", "atomLabel", "dummyLabel", "molFileValue")

_HEAVY_ATOMS = {
    **{"Me": "C", "Et": "C2", "Pr": "C3", "Bu": "C4", "Hex": "C6", "Cy": "C6", "Ph": "C6"},
    **{"Bn": "C7", "Tol": "C7", "Ac": "C2O", "Bz": "C7O", "THP": "C5O", "Boc": "C5O2"},
    **{"BOC": "C5O2", "Cbz": "C8O2", "Fmoc": "C15O2", "Ms": "CSO2", "Tf": "CF3SO2"},
    **{"Ts": "C7SO2", "TMS": "C3Si", "TBS": "C6Si", "TBDMS": "C6Si", "TIPS": "C9Si"},
}
_ABBREVIATION = re.compile(rf"(?:(?:iso|sec|tert|[instomp])-?)??({'|'.join(_HEAVY_ATOMS)})")
_LONGEST_FORMULA = 60


def labels_of(atom: Chem.Atom) -> list[str]:
    """An atom's value is a remark, unless it names a group, or is a query saved on a *."""
    texts = {name: atom.GetProp(name).strip() for name in LABELS if atom.HasProp(name)}
    if atom.GetAtomicNum() and not _elements(texts.get("molFileValue", "")):
        texts.pop("molFileValue", None)
    return list(texts.values())


def check_label(atom: Chem.Atom, label: str, all_labels: Counter[str]) -> None:
    """`all_labels` counts those of the whole drawing."""
    if label and not _is_harmless(atom, label, all_labels):
        if re.fullmatch(r"_?R[\d#']*", label):
            raise BadStructure(f"holds the R group {label.lstrip('_')[:30]}")
        raise _mislabelled("an atom is", label)


def abbreviation_doubts(atoms: Sequence[Chem.Atom], label: str) -> list[str]:
    """An abbreviation must hold all the atoms that its label stands for."""
    label = re.sub(r"\\[sSn]|\^", "", label).strip()  # marks for subscripts and alignment
    if len(atoms) == 1:
        check_label(atoms[0], label, Counter())
    elif label:
        named = _elements(label)
        if named is None:
            return [f"the abbreviation {label[:30]!r} is not known; its atoms were read as drawn"]
        if named != Counter(atom.GetSymbol() for atom in atoms if atom.GetAtomicNum() > 1):
            raise _mislabelled(f"{len(atoms)} atoms are", label)
    return []


def _mislabelled(what: str, label: str) -> BadStructure:
    return BadStructure(f"{what} labelled {label[:30]!r}; draw the group atom by atom")


def _is_harmless(atom: Chem.Atom, label: str, all_labels: Counter[str]) -> bool:
    """Whether a label only numbers its atom, or spells out what the atom is anyway."""
    if not atom.GetAtomicNum():
        return label in ("*", "star_e", "R")  # an R is judged once the brackets are cut
    atom.UpdatePropertyCache(strict=False)
    symbol, count = atom.GetSymbol(), atom.GetTotalNumHs(includeNeighbors=True)
    hydrogens = {0: "", 1: "H"}.get(count, f"H{count}")
    spelled = symbol + hydrogens
    if label in (symbol, spelled, hydrogens + symbol, "Me" if spelled == "CH3" else symbol):
        return True
    # In a chain, C12 is dodecyl and N3 is azide, unless the drawing counts up to them.
    if re.fullmatch(r"C(?!1$)[1-9]\d{0,3}|N[23]|[OS][2-8]", label) and label[0] == symbol:
        counted = (all_labels[f"{symbol}{number}"] for number in range(1, int(label[1:]) + 1))
        return atom.IsInRing() or all(count == 1 for count in counted)
    return bool(re.fullmatch(rf"(?:{symbol})?\(?\d{{1,4}}[abAB]?'*\)?", label))


def _elements(label: str) -> Counter[str] | None:
    """The heavy atoms of a condensed formula such as `CO2Et`. None for any other text."""
    if len(label) > _LONGEST_FORMULA:
        return None
    formula = _ABBREVIATION.sub(lambda found: f"({_HEAVY_ATOMS[found[1]]})", label)
    formula = re.sub(r"^(?:iso|sec|tert|[instomp])-|[-+=#]", "", formula)
    groups = [Counter[str]()]
    for opening, element, count in re.findall(r"(\()|(Cl|Br|Si|.)(\d{0,3})", formula):
        if opening:
            groups.append(Counter())
        elif element == ")" and len(groups) > 1:
            inner = groups.pop()
            groups[-1].update({each: n * int(count or 1) for each, n in inner.items()})
        elif element in ("Cl", "Br", "Si", *"BCNOPSFI"):
            groups[-1][element] += int(count or 1)
        elif element not in "HD":
            return None
    return groups[0] if len(groups) == 1 else None
