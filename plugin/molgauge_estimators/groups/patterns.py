"""SMARTS patterns, matched on the graphs of a whole batch at once.

RDKit reads the patterns, but its search goes molecule by molecule, and for a table of groups
would cost several times more than all the rest of a prediction. Of SMARTS, this knows elements,
`*`, `a`, `A`, `#n`, `Hn`, `Dn`, `Xn`, `R`, charges, `$(...)`, logic, and the bonds `- = # : ~`.
"""

import re
from functools import cache, reduce
from itertools import accumulate

import numpy as np
from rdkit import Chem

from molgauge_structures import Bools, Graphs, Ints
from molgauge_structures.graphs import AROMATIC

_ORDERS = {"": (1, AROMATIC), "-": (1,), "=": (2,), "#": (3,), ":": (AROMATIC,), "~": range(9)}
_ALLOWED = {symbol: np.isin(np.arange(9), orders) for symbol, orders in _ORDERS.items()}
_OPERATORS = {";": np.logical_and, ",": np.logical_or, "&": np.logical_and}


class Matcher:
    def __init__(self, graphs: Graphs) -> None:
        self._graphs, self._degree = graphs, graphs.degree
        self._masks: dict[str, Bools] = {}

    def matches(self, smarts: str) -> Ints:
        """A row of atoms, in rising order, for each distinct set that matches."""
        found = self._mappings(smarts)
        return np.unique(np.sort(found), axis=0) if len(found) and found.shape[1] > 1 else found

    def atoms(self, expression: str) -> Bools:
        """Which atoms meet an expression such as `C&H2&!R`."""
        if expression not in self._masks:
            self._masks[expression] = self._evaluate(expression)
        return self._masks[expression]

    def _mappings(self, smarts: str) -> Ints:
        """All partial matches grow together, by one bond of the pattern at a time."""
        graphs = self._graphs
        expressions, bonds = _parsed(smarts)
        found = np.flatnonzero(self.atoms(expressions[0]))[:, None]
        for later, earlier, symbol in bonds:
            if not len(found):
                return np.zeros((0, len(expressions)), int)
            start = found[:, earlier]
            degree = self._degree[start]
            row = np.repeat(np.arange(len(found)), degree)
            bond = np.arange(len(row)) + (graphs.first_bond[start] - degree.cumsum() + degree)[row]
            found, reached = found[row], graphs.neighbour[bond]
            fits = _ALLOWED[symbol][graphs.order[bond]]
            if later < found.shape[1]:  # the bond closes a ring
                found = found[fits & (reached == found[:, later])]
            else:
                fits &= self.atoms(expressions[later])[reached] & (reached != found.T).all(axis=0)
                found = np.column_stack([found[fits], reached[fits]])
        return found

    def _evaluate(self, expression: str) -> Bools:
        operator, operands = _split(expression)
        if operator:
            return np.asarray(reduce(_OPERATORS[operator], map(self.atoms, operands)))
        if expression.startswith("!"):
            return ~self.atoms(expression[1:])
        if expression.startswith("$"):
            first = self._mappings(expression[2:-1])[:, 0]
            return np.bincount(first, minlength=len(self._degree)) > 0
        return np.asarray(self._primitive(expression))

    def _primitive(self, text: str) -> Bools:
        graphs, aromatic = self._graphs, self._graphs.aromatic > 0
        if counted := re.fullmatch(r"([#HDX+-])(\d*)", text):
            field = {
                "#": graphs.element,
                "H": graphs.hydrogens,
                "D": self._degree,
                "X": self._degree + graphs.hydrogens,
                "+": graphs.charge,
                "-": -graphs.charge,
            }[counted[1]]
            return np.asarray(field == int(counted[2] or 1))
        plain = {"*": graphs.element > 0, "a": aromatic, "A": ~aromatic, "R": graphs.ring_size > 0}
        if text in plain:
            return plain[text]
        element = Chem.GetPeriodicTable().GetAtomicNumber(text.capitalize())
        return np.asarray((graphs.element == element) & (aromatic == text.islower()))


@cache
def _parsed(smarts: str) -> tuple[list[str], list[tuple[int, int, str]]]:
    """Each atom's expression, and the bonds as (later atom, earlier atom, symbol), in order."""
    pattern = Chem.MolFromSmarts(smarts)
    expressions = [re.sub(r"^\[(.*)\]$", r"\1", atom.GetSmarts()) for atom in pattern.GetAtoms()]
    bonds = []
    for bond in pattern.GetBonds():
        earlier, later = sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))
        bonds.append((later, earlier, bond.GetSmarts()))
    return expressions, sorted(bonds)


@cache
def _split(expression: str) -> tuple[str, list[str]]:
    """The loosest operator outside parentheses, if there is one, and its two operands."""
    depths = list(accumulate((each == "(") - (each == ")") for each in expression))
    for operator in _OPERATORS:
        for at, character in enumerate(expression):
            if character == operator and not depths[at]:
                return operator, [expression[:at], expression[at + 1 :]]
    return "", []
