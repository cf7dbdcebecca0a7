"""Naming the functional group that an atom belongs to, for the notes."""

from collections import Counter, defaultdict

import numpy as np
from rdkit import Chem

from molgauge_structures import Bools, Graphs, Ints

_TABLE = Chem.GetPeriodicTable()
_CARBON, _OXYGEN, _SULFUR = 6, 8, 16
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
    ("nH", "", "an aromatic NH, as in pyrrole"),
    *[("n", f"-{atom}", "a substituted aromatic nitrogen") for atom in "CcNO"],
    ("n", "", "an aromatic nitrogen, as in pyridine"),
    ("O", "-O", "a peroxide group"),
    ("O", "-Si -Si", "a siloxane group"),
    ("OH", "-c", "a phenolic OH group"),
    ("OH", "", "a hydroxyl group"),
    *[("O", bonds, "an ether group") for bonds in ("-C -C", "-C -c", "-c -c")],
    ("o", "", "an aromatic oxygen, as in furan"),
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
    ("s", "", "an aromatic sulfur, as in thiophene"),
    ("P", "=O -O -O -O", "a phosphate group"),
    ("P", "=O", "a phosphoryl group"),
    ("P", "=S", "a thiophosphoryl group"),
    ("P", "-O -O -O", "a phosphite group"),
    ("B", "-O -O -O", "a borate group"),
    ("B", "-O -O", "a boronic acid or ester group"),
]
_PATTERNS = [(centre, Counter(bonds.split()), name) for centre, bonds, name in _GROUPS]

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
    centres = _centres(graphs)[atoms[order[first]]]
    if len(_names) > _MOST_REMEMBERED:
        _names.clear()
    found = defaultdict(list)
    keys = graphs.environments[1, centres].tolist()
    for row, centre, key in zip(rows.tolist(), centres.tolist(), keys, strict=True):
        found[_names.get(key) or _names.setdefault(key, _name(graphs, centre))].append(row)
    return dict(found)


def _centres(graphs: Graphs) -> Ints:
    """The atom that names each atom's group: the carbonyl carbon for both oxygens of an ester."""
    degree, other = graphs.degree, graphs.neighbour
    atom = np.repeat(np.arange(len(degree)), degree)
    is_hetero = graphs.element != _CARBON
    hangs = (degree[atom] == 1) & (
        (is_hetero[atom] & (graphs.order > 1))
        | (graphs.charge[atom] != 0)
        | np.isin(graphs.element[atom], (9, 17, 35, 53))
    )
    is_oxo = hangs & (graphs.order == 2) & np.isin(graphs.element[atom], (_OXYGEN, _SULFUR))
    bears_oxo = np.zeros(len(degree), bool)
    bears_oxo[other[is_oxo]] = True
    joins = is_hetero[atom] & (graphs.order == 1) & bears_oxo[other] & ~bears_oxo[atom]
    centres = np.arange(len(degree))
    centres[atom[hangs | joins]] = other[hangs | joins]
    return centres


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
        if atom in own and needed <= around:
            return name
    number, hydrogens = int(graphs.element[centre]), int(graphs.hydrogens[centre])
    elements = sorted(graphs.element[others].tolist())
    if number == _CARBON:
        kind = "aromatic " if graphs.aromatic[centre] else "alkene " * (2 in orders)
        group = f"{'an' if kind else 'a'} {kind}CH{hydrogens if hydrogens > 1 else ''} group"
        name = group if hydrogens else f"a fully substituted {kind}carbon"
        elements = sorted(set(elements) - {_CARBON})
    else:
        name = ("aromatic " if graphs.aromatic[centre] else "") + _TABLE.GetElementName(number)
        name, elements = name.lower(), elements + [1] * hydrogens
    counts = Counter(map(_TABLE.GetElementSymbol, elements))
    partners = " and ".join(f"{n} {each}" if n > 1 else each for each, n in counts.items())
    return f"{name} bonded to {partners}" if partners else name


def _spellings(graphs: Graphs, atom: int) -> set[str]:
    """Such as `N` and `NH2`, or `O` and `O-`."""
    symbol: str = _TABLE.GetElementSymbol(int(graphs.element[atom]))
    symbol = symbol.lower() if graphs.aromatic[atom] else symbol
    if charge := graphs.charge[atom]:
        return {symbol, symbol + ("+" if charge > 0 else "-")}
    return {symbol, f"{symbol}H{graphs.hydrogens[atom]}".replace("H1", "H")}
