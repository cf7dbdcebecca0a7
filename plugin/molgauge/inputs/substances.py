"""What each row is made of: one pure substance, a blend, a copolymer, or nothing usable."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from molgauge.contract import Flag, Refusal, Resolver, Verdict
from molgauge.inputs.resolving import read_cells, written
from molgauge_structures import BadStructure, Bools, Floats, Ints, Molecules, Structure, molar_mass

NEEDS_FRACTIONS = " needs its fractions, such as 0.72;0.28"
_ROUNDING = 0.011  # three thirds may be written 0.33
_MOST_COMPONENTS = 50


@dataclass(frozen=True)
class Substances:
    """The components of some rows, row after row. A refused row has none."""

    structures: list[str | None]
    """What each row was understood to be, as canonical SMILES."""
    components: Molecules
    labelled: list[str]
    """The SMILES of the components with any deuterium."""
    row: Ints
    """The row of each component."""
    fractions: Floats
    """Of each component. Those of a row add up to 1."""
    basis: str
    flags: list[Flag]
    """On rows: refusals, doubts and remarks."""

    @classmethod
    def read(
        cls,
        cells: Sequence[object],
        resolvers: Sequence[Resolver] = (),
        fractions: Sequence[object] | str | None = None,
        basis: str = "mass",
        faults: Mapping[int, str] = frozendict(),
    ) -> Substances:
        """`fractions` are a cell for each row, or one text for every blend."""
        found = read_cells(cells, resolvers)
        has_column = fractions is not None and not isinstance(fractions, str)
        entries: list[tuple[str, str, int, float]] = []
        remarks: defaultdict[tuple[Verdict, str], list[int]] = defaultdict(list)
        for row, structure in enumerate(found):
            if row in faults or isinstance(structure, Refusal):
                reason = faults.get(row) or structure.reason  # type: ignore[union-attr]
                remarks[Verdict.REFUSED, reason].append(row)
                continue
            components, labelled, doubts, notes = structure
            if len(components) == 1 and not has_column:
                entries.append((components[0], labelled[0], row, 1.0))
            else:
                cell = fractions[row] if fractions and has_column else fractions
                try:
                    shares = _shares(structure, cell, basis)
                    entries += [(*pair, row, share) for pair, share in shares.items()]
                except BadStructure as error:
                    remarks[Verdict.REFUSED, str(error)].append(row)
            for doubt in dict.fromkeys(doubts) if doubts else ():
                remarks[Verdict.BORDERLINE, doubt].append(row)
            for note in dict.fromkeys(notes) if notes else ():
                remarks[Verdict.INSIDE, note].append(row)
        smiles, labels, rows, weights = zip(*entries, strict=True) if entries else [()] * 4
        return cls(
            [None if row in faults else written(each) for row, each in enumerate(found)],
            Molecules(list(smiles)),
            list(labels),
            np.array(rows, int),
            np.array(weights, float),
            basis,
            [Flag(rows, *remark) for remark, rows in remarks.items()],
        )

    def __len__(self) -> int:
        return len(self.structures)

    @cached_property
    def refusals(self) -> dict[int, str]:
        refused = (flag for flag in self.flags if flag.verdict == Verdict.REFUSED)
        return {int(row): flag.reason for flag in refused for row in flag.rows}

    @cached_property
    def is_pure(self) -> Bools:
        """For each component, whether it is alone in its row."""
        return np.asarray(np.bincount(self.row)[self.row] == 1)

    @cached_property
    def mass_ratio(self) -> Floats:
        """Each component's molar mass over that of the ordinary compound."""
        if self.labelled == self.components.smiles:
            return np.ones(len(self.row))
        pairs = zip(self.labelled, self.components.smiles, strict=True)
        return np.array([1.0 if a == b else molar_mass(a) / molar_mass(b) for a, b in pairs])


def fractions_in(text: str) -> list[float] | None:
    """The numbers of a text such as `0.72;0.28` or `72 %; 28 %`."""
    try:
        return [float(part.replace(",", ".").strip(" %")) for part in text.split(";")]
    except ValueError:
        return None


def _shares(structure: Structure, cell: object, basis: str) -> dict[tuple[str, str], float]:
    """The fraction of each distinct component that is present, in one order however written."""
    pairs = list(zip(structure.components, structure.labelled, strict=True))
    polymers = sum("*" in smiles for smiles in structure.components)
    text = str(cell).strip()
    if len(pairs) > _MOST_COMPONENTS:
        raise BadStructure(f"more than the limit of {_MOST_COMPONENTS} components")
    if 0 < polymers < len(pairs):
        raise BadStructure("a mixture of a polymer with small molecules cannot be predicted")
    if polymers > 1 and basis != "mass":
        raise BadStructure("a copolymer's fractions must be by mass")
    if text in ("", "None", "nan", "<NA>"):
        if len(pairs) > 1:
            kind = "copolymer" if polymers else "mixture"
            raise BadStructure(f"a {kind}{NEEDS_FRACTIONS}")
        return {pairs[0]: 1.0}
    if (fractions := fractions_in(text)) is None:
        raise BadStructure(f"'{text[:40]}' is not a list of fractions, such as 0.72;0.28")
    if len(fractions) != len(pairs):
        raise BadStructure(f"{len(fractions)} fractions, where {len(pairs)} would fit")
    total = sum(fractions)
    wholes = (100,) if "%" in text else (1, 100)
    if min(fractions) < 0 or not min(abs(total / whole - 1) for whole in wholes) <= _ROUNDING:
        raise BadStructure("fractions must be positive, and add up to 1 or to 100")
    shares = dict.fromkeys(sorted(pairs), 0.0)
    for pair, fraction in zip(pairs, fractions, strict=True):
        shares[pair] += fraction / total
    return {pair: share for pair, share in shares.items() if share > 0}
