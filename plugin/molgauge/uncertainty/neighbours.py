"""The measurements that a model carries, and the ones nearest to a molecule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_matrix

from molgauge.contract import Neighbour
from molgauge_structures import Floats, Hashes, Ints, Molecules

_PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Examples:
    """Measured training rows, with what the model said of each when it was held out."""

    smiles: list[str]
    measured: Floats
    held_out: Floats
    diagnostics: Mapping[str, Floats] = field(default_factory=dict)
    celsius: Floats | None = None
    """Of each measurement, if the property depends on it."""

    def take(self, rows: Ints) -> Examples:
        diagnostics = {name: column[rows] for name, column in self.diagnostics.items()}
        smiles = [self.smiles[row] for row in rows]
        celsius = None if self.celsius is None else self.celsius[rows]
        return Examples(smiles, self.measured[rows], self.held_out[rows], diagnostics, celsius)

    def neighbours(
        self, molecules: Molecules, celsius: Floats, count: int
    ) -> list[tuple[Neighbour, ...]]:
        """For each molecule the nearest ones, each by its row that is closest in temperature."""
        firsts, similarities = self.nearest(molecules, count)
        smiles, count = [self.smiles[row] for row in firsts.ravel().tolist()], firsts.shape[1]
        rows = self.rows_of(smiles, np.repeat(celsius, count))
        own = np.full(len(self.smiles), np.nan) if self.celsius is None else self.celsius
        numbers = similarities.ravel().round(3), self.measured[rows], self.held_out[rows], own[rows]
        found = list(map(Neighbour, smiles, *(each.tolist() for each in numbers), strict=True))
        return [tuple(found[row * count : (row + 1) * count]) for row in range(len(molecules))]

    def rows_of(self, smiles: Sequence[str], celsius: Floats) -> Ints:
        """Each molecule's row that is closest in temperature, or -1 if it has none."""
        own = [0.0] * len(self.smiles) if self.celsius is None else self.celsius.tolist()

        def closest(molecule: str, wanted: float) -> int:
            rows = self._rows_of.get(molecule, ())
            return min(rows, key=lambda row: abs(own[row] - wanted), default=-1)

        return np.array(list(map(closest, smiles, celsius.tolist(), strict=True)), int)

    def nearest(self, molecules: Molecules, count: int) -> tuple[Ints, Floats]:
        """Positions and similarities, of shape (molecules, at most `count`), nearest first.

        A molecule that was measured several times comes once, by its first row.
        Similarity is Tanimoto's on the counts of atom environments up to two bonds wide.
        """
        count = min(count, len(self._rows_of))
        positions = np.zeros((len(molecules), count), np.int64)
        similarities = np.zeros((len(molecules), count))
        if not count or not len(molecules):
            return positions, similarities
        vocabulary, own = self._fingerprints
        queries = _matrix(*_features(molecules), vocabulary)
        own_sizes, sizes = np.diff(own.indptr), 3 * molecules.graphs.sizes + 1
        step = max(_PAIRS_AT_ONCE // len(self._rows_of), 1)
        for start in range(0, len(molecules), step):
            rows = slice(start, start + step)
            shared = (queries[rows] @ own.T).toarray()
            tanimoto = shared / (sizes[rows, None] + own_sizes - shared)
            each = np.arange(len(tanimoto))
            for rank in range(count):
                positions[rows, rank] = best = tanimoto.argmax(axis=1)
                similarities[rows, rank] = tanimoto[each, best]
                tanimoto[each, best] = -1
        return np.array([rows[0] for rows in self._rows_of.values()])[positions], similarities

    @cached_property
    def _rows_of(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, smiles in enumerate(self.smiles):
            rows.setdefault(smiles, []).append(row)
        return rows

    @cached_property
    def _fingerprints(self) -> tuple[Hashes, Any]:
        rows, features = _features(Molecules.parse(self._rows_of))
        vocabulary = np.unique(features)
        return vocabulary, _matrix(rows, features, vocabulary)


def _features(molecules: Molecules) -> tuple[Ints, Hashes]:
    """Each repeat of an environment is a feature of its own, and so is the molecule as a whole."""
    graphs = molecules.graphs
    rows = np.r_[np.tile(graphs.molecule, 3), np.arange(len(molecules))]
    hashes = np.r_[graphs.environments.ravel(), graphs.key]
    order = np.lexsort((hashes, rows))
    rows, hashes = rows[order], hashes[order]
    index = np.arange(len(rows))
    is_first = np.r_[True, (np.diff(rows) != 0) | (np.diff(hashes) != 0)]
    repeat = index - np.maximum.accumulate(np.where(is_first, index, 0))
    return rows, hashes + (repeat.astype(np.uint64) << np.uint64(48))


def _matrix(rows: Ints, features: Hashes, vocabulary: Hashes) -> Any:

    known = np.isin(features, vocabulary)
    entries = rows[known], np.searchsorted(vocabulary, features[known])
    shape = rows[-1] + 1, len(vocabulary)
    return csr_matrix((np.ones(known.sum(), np.float32), entries), shape)
