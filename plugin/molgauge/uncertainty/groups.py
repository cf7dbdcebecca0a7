"""Naming the functional group that an atom belongs to, for the notes."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np
from rdkit import Chem

from molgauge_structures import Bools, Graphs, Ints

_TABLE = Chem.GetPeriodicTable()
_CARBON, _OXYGEN, _SULFUR = 6, 8, 16
_IS_HALOGEN = np.isin(np.arange(119), (9, 17, 35, 53))
_BONDS = " -=#:"
_MOST_REMEMBERED = 50_000

# The central atom, the neighbours that it must have, and the name. The first that fits is taken.
# `N` is any aliphatic nitrogen, `NH` one with a single hydrogen, and `n` an aromatic one.
_GROUPS = [
    ("C", "=O -OH", "a carboxylic acid group"),
    ("C", "=O -O-", "a carboxylate group"),
    ("C", "=O -O -O", "a carbonate group"),
    ("C", "=O -O -N", "a carbamate group"),
    ("C", "=O -N -N", "a urea group"),
    ("C", "=O -NH2", "a primary amide group"),
    ("C", "=O -NH", "a secondary amide group"),
    ("C", "=O -N", "a tertiary amide group"),
    ("C", "=O -O", "an ester or anhydride group"),
    ("C", "=O -S", "a thioester group"),
    *[("C", f"=O -{halogen}", "an acyl halide group") for halogen in ("F", "Cl", "Br", "I")],
    ("C", "=O =N", "an isocyanate group"),
    ("C", "=S =N", "an isothiocyanate group"),
    ("C", "=O =C", "a ketene group"),
    ("C", "=C =C", "an allene group"),
    ("CH", "=O", "an aldehyde group"),
    ("c", "=O", "a carbonyl group in an aromatic ring"),
    ("C", "=O", "a ketone group"),
    ("C", "=S", "a thiocarbonyl group"),
    ("C", "#N -S", "a thiocyanate group"),
    ("N+", "#C-", "an isocyanide group"),
    ("C", "#N", "a nitrile group"),
    ("CH", "#C", "a terminal alkyne group"),
    ("C", "#C", "an alkyne group"),
    ("C", "-F -F -F", "a CF3 group"),
    ("N+", "=O -OH0", "a nitrate group"),
    ("N+", "=O -O-", "a nitro group"),
    ("N+", "=N =N", "an azide group"),
    ("N+", "=N- =C", "a diazo group"),
    *[(atom, "-O-", "an N-oxide group") for atom in ("N+", "n+")],
    *[(atom, "", "a positively charged nitrogen") for atom in ("N+", "n+")],
    ("N", "=O -O", "a nitrite group"),
    ("N", "=O", "a nitroso group"),
    ("N", "=N", "an azo or azide group"),
    ("N", "=C -O", "an oxime group"),
    ("N", "=C", "a C=N group"),
    ("N", "-N", "a hydrazine group"),
    ("N", "-O", "a hydroxylamine group"),
    ("NH2", "", "a primary amine group"),
    ("NH", "", "a secondary amine group"),
    ("NH0", "", "a tertiary amine group"),
    ("nH", "", "a pyrrole-type NH"),
    *[("n", f"-{atom}", "a substituted aromatic nitrogen") for atom in "CcNO"],
    ("n", "", "a pyridine-type nitrogen"),
    ("O", "-O", "a peroxide group"),
    ("O", "-Si -Si", "a siloxane group"),
    ("OH", "-c", "a phenolic OH group"),
    ("OH", "", "a hydroxyl group"),
    *[("O", bonds, "an ether group") for bonds in ("-C -C", "-C -c", "-c -c")],
    ("o", "", "a furan-type oxygen"),
    ("S", "=O =O -O -O", "a sulfate group"),
    ("S", "=O =O -OH", "a sulfonic acid group"),
    ("S", "=O =O -O", "a sulfonate group"),
    ("S", "=O =O -N", "a sulfonamide group"),
    ("S", "=O =O", "a sulfonyl group"),
    ("S", "=O", "a sulfinyl group"),
    ("S", "-F -F -F -F -F", "an SF5 group"),
    ("S", "-S", "a disulfide group"),
    ("SH", "", "a thiol group"),
    *[("S", bonds, "a thioether group") for bonds in ("-C -C", "-C -c", "-c -c")],
    ("s", "", "a thiophene-type sulfur"),
    ("P", "=O -O -O -O", "a phosphate group"),
    ("P", "=O", "a phosphoryl group"),
    ("P", "=S", "a thiophosphoryl group"),
    ("P", "-O -O -O", "a phosphite group"),
    ("B", "-O -O -O", "a borate group"),
    ("B", "-O -O", "a boronic acid or ester group"),
]
_PATTERNS = [(centre, Counter(bonds.split()).items(), name) for centre, bonds, name in _GROUPS]

_names: dict[int, str] = {}
"""By the hash of the central atom with its neighbours, which is all that a name depends on."""


def element_name(number: int) -> str:
    """Such as `Ge (germanium)`."""
    return f"{_TABLE.GetElementSymbol(number)} ({_TABLE.GetElementName(number).lower()})"


def rows_by_group(graphs: Graphs, mask: Bools) -> dict[str, list[int]]:
    """The molecules with a masked atom, under the name of the group of their first such atom.

    A heteroatom goes before a carbon, which is usually unfamiliar only as its neighbour.

    >>> from molgauge_structures import Molecules
    >>> graphs = Molecules.parse(["CCO", "C[N+](=O)[O-]"]).graphs
    >>> rows_by_group(graphs, graphs.charge != 0)
    {'a nitro group': [1]}
    """
    atoms = np.flatnonzero(mask)
    if not len(atoms):
        return {}
    molecule = np.searchsorted(graphs.first_atom, atoms, "right") - 1
    order = np.lexsort((graphs.environments[2, atoms], graphs.element[atoms] == _CARBON, molecule))
    rows, first = np.unique(molecule[order], return_index=True)
    centres = _centres(graphs, atoms[order[first]])
    if len(_names) > _MOST_REMEMBERED:
        _names.clear()
    found = defaultdict(list)
    keys = graphs.environments[1, centres].tolist()
    for row, centre, key in zip(rows.tolist(), centres.tolist(), keys, strict=True):
        found[_names.get(key) or _names.setdefault(key, _name(graphs, centre))].append(row)
    return dict(found)


def _centres(graphs: Graphs, atoms: Ints) -> Ints:
    """The atom that names each one's group: the carbonyl carbon for both oxygens of an ester."""
    place, bond = _bonds(graphs, atoms)
    atom, other, order = atoms[place], graphs.neighbour[bond], graphs.order[bond]
    is_hetero = graphs.element[atom] != _CARBON
    hangs = (_degree(graphs, atom) == 1) & (
        (is_hetero & (order > 1)) | (graphs.charge[atom] != 0) | _IS_HALOGEN[graphs.element[atom]]
    )
    joins = is_hetero & (order == 1) & _bears_oxo(graphs, other) & ~_bears_oxo(graphs, atom)
    centres = atoms.copy()
    centres[place[hangs | joins]] = other[hangs | joins]
    return centres


def _bears_oxo(graphs: Graphs, atoms: Ints) -> Bools:
    """Whether each has an =O or an =S."""
    place, bond = _bonds(graphs, atoms)
    element = graphs.element[other := graphs.neighbour[bond]]
    is_oxo = (graphs.order[bond] == 2) & (_degree(graphs, other) == 1)
    is_oxo &= (element == _OXYGEN) | (element == _SULFUR)
    return np.bincount(place[is_oxo], minlength=len(atoms)) > 0


def _bonds(graphs: Graphs, atoms: Ints) -> tuple[Ints, Ints]:
    """For each bond of some atoms: its atom's place among them, and its own position."""
    degree = _degree(graphs, atoms)
    place = np.repeat(np.arange(len(atoms)), degree)
    return place, np.arange(len(place)) + (graphs.first_bond[atoms + 1] - degree.cumsum())[place]


def _degree(graphs: Graphs, atoms: Ints) -> Ints:
    return graphs.first_bond[atoms + 1] - graphs.first_bond[atoms]


def _name(graphs: Graphs, centre: int) -> str:
    bonds = slice(*graphs.first_bond[centre : centre + 2])
    others, orders = graphs.neighbour[bonds].tolist(), graphs.order[bonds].tolist()
    own = _spellings(graphs, centre)
    around = Counter(
        _BONDS[order] + each
        for other, order in zip(others, orders, strict=True)
        for each in _spellings(graphs, other)
    )
    for atom, needed, name in _PATTERNS:
        if atom in own and all(around.get(each, 0) >= count for each, count in needed):
            return name
    number, hydrogens = int(graphs.element[centre]), int(graphs.hydrogens[centre])
    elements = sorted(graphs.element[others].tolist())
    if number == _CARBON:
        kind = "aromatic " if graphs.aromatic[centre] else "alkene " * (2 in orders)
        group = f"{'an' if kind else 'a'} {kind}CH{hydrogens if hydrogens > 1 else ''} group"
        bare = "a substituted aromatic" if kind == "aromatic " else f"a fully substituted {kind}"
        name = group if hydrogens else f"{bare.rstrip()} carbon"
        elements = sorted(set(elements) - {_CARBON})
    else:
        name = ("aromatic " if graphs.aromatic[centre] else "") + _TABLE.GetElementName(number)
        name, elements = name.lower(), elements + [1] * hydrogens
    counts = Counter(map(_TABLE.GetElementSymbol, elements))
    partners = " and ".join(f"{n} {each}" if n > 1 else each for each, n in counts.items())
    return f"{name} bonded to {partners}" if partners else name


def _spellings(graphs: Graphs, atom: int) -> set[str]:
    """Such as `N` and `NH2`, or `O` and `O-`."""
    arrays = graphs.element, graphs.aromatic, graphs.charge, graphs.hydrogens
    return _spelt(*[each.item(atom) for each in arrays])


@cache
def _spelt(element: int, is_aromatic: int, charge: int, hydrogens: int) -> set[str]:
    symbol: str = _TABLE.GetElementSymbol(element)
    symbol = symbol.lower() if is_aromatic else symbol
    if charge:
        return {symbol, symbol + ("+" if charge > 0 else "-")}
    return {symbol, f"{symbol}H{hydrogens}".replace("H1", "H")}
