"""Ways to hold rows out. Repeats and stereoisomers of a molecule always stay together."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from rdkit import Chem

from molgauge.contract import MolgaugeError, Training, unknown
from molgauge.tables import folded
from molgauge.validation.dataset import Dataset
from molgauge_structures import Bools, Floats, Ints, Molecules

ONE_TEST_SET = ("random", "kennard-stone", "scaffold")
SPLITS = ("k-fold", "leave-one-out", *ONE_TEST_SET)
FOLDS, TEST_FRACTION = 5, 0.2
TRAINING = -1
MOST_FOLDS = 5000
MOST_FOR_KENNARD_STONE = 20_000
COLUMN = "column:"
"""Marks a split as a column, whatever its name."""
_TRAINING_WORDS = ("train", "calibration")
_TEST_WORDS = ("test", "val", "external", "hold", "held", "prediction")
_BLANKS = ("", "none", "nan", "<na>")


@dataclass(frozen=True)
class Partition:
    dataset: Dataset
    """Without the rows that the split gives no place."""
    folds: Ints
    """The fold in which each measurement is held out, or `TRAINING` if in none."""
    description: str
    notes: list[str] = field(default_factory=list)

    @property
    def masks(self) -> list[Bools]:
        return [self.folds == fold for fold in np.unique(self.folds[self.folds != TRAINING])]

    def training_notes(self, notes: Iterable[str]) -> list[str]:
        """For the rows that training left out."""
        scored = "" if TRAINING in self.folds else ". Such rows are still held out and scored"
        return [f"in training, {note}{scored}" for note in notes]


@dataclass(frozen=True)
class Split:
    how: str | None = None
    """One of `SPLITS`, or the name of a column that holds train and test, or names of folds."""
    folds: int | None = None
    test_fraction: float | None = None
    """Of the molecules, for the splits that make one test set."""

    def __post_init__(self) -> None:
        if self.folds is not None and self.folds < 2:
            raise MolgaugeError(f"there must be 2 folds or more, not {self.folds}")
        if self.test_fraction is not None and not 0 < self.test_fraction < 1:
            raise MolgaugeError(f"the test fraction lies between 0 and 1, not {self.test_fraction}")
        if self.folds and self._name != "k-fold":
            raise MolgaugeError(f"a number of folds is for k-fold, not for '{self.how}'")
        if self.test_fraction and self._name not in ONE_TEST_SET:
            raise MolgaugeError(f"a test fraction is for the splits {', '.join(ONE_TEST_SET)}")

    def of(self, dataset: Dataset, seed: int = 0) -> Partition:
        if not 0 <= seed < 2**31:
            raise MolgaugeError(f"the seed must be from 0 to {2**31 - 1}")
        if self.how not in SPLITS and self.how in dataset.table.names:  # such as `kfold`
            return replace(self, how=f"{COLUMN}{self.how}").of(dataset, seed)
        name = self._name.removeprefix(COLUMN)
        partition = self._named(dataset, seed) if self._name in SPLITS else _given(dataset, name)
        if len(np.unique(partition.folds)) < 2:
            raise MolgaugeError(f"the split '{name}' puts all these molecules on one side")
        if partition.folds.max() >= MOST_FOLDS:
            raise MolgaugeError(f"'{name}' makes over {MOST_FOLDS:,} folds; use k-fold")
        return partition

    @property
    def _name(self) -> str:
        spellings = {folded(name): name for name in SPLITS} | {"loo": "leave-one-out"}
        return spellings.get(folded(self.how), self.how) if self.how else "k-fold"

    def _named(self, dataset: Dataset, seed: int) -> Partition:
        data, name = dataset.measurements, self._name
        first, group = groups(data.molecules)
        if name == "leave-one-out":
            return Partition(dataset, group, "leave-one-out cross-validation")
        if name == "k-fold":
            count = min(self.folds or FOLDS, len(first))
            folds = Training(data.molecules, data.values, seed).folds(count)
            return Partition(dataset, folds, f"{count}-fold cross-validation")
        distinct, random = data.molecules.take(first), np.random.default_rng(seed)
        wanted = max(round((self.test_fraction or TEST_FRACTION) * len(first)), 1)
        notes = []
        if name == "random":
            tested = random.permutation(len(first)) < wanted
        elif name == "scaffold":
            tested = _whole_scaffolds(distinct, wanted, random)
        else:
            name = "Kennard-Stone"
            tested = ~kennard_stone(_kind_counts(distinct), len(first) - wanted)
            notes.append("Kennard-Stone keeps the unusual molecules for training, so it flatters")
        description = f"a {name} split that tests {tested.sum():,} of {len(first):,} molecules"
        return Partition(dataset, np.where(tested, 0, TRAINING)[group], description, notes)


def groups(molecules: Molecules) -> tuple[Ints, Ints]:
    """The first row of each distinct skeleton, and each row's skeleton."""
    _, first, group = np.unique(molecules.graphs.skeleton_key, True, True)
    return first, group


def kennard_stone(points: Floats, count: int) -> Bools:
    """The two points farthest apart, and then each time the one farthest from all chosen."""
    if len(points) > MOST_FOR_KENNARD_STONE:
        raise MolgaugeError(f"Kennard-Stone takes up to {MOST_FOR_KENNARD_STONE:,} molecules")
    deviation = points.std(axis=0)
    scaled = (points - points.mean(axis=0)) / np.where(deviation > 0, deviation, 1)
    norms = (scaled**2).sum(axis=1)

    def distances(row: int) -> Floats:
        # Rounded, so that ties go to the first row on every machine.
        return np.asarray((norms + norms[row] - 2 * scaled @ scaled[row]).round(6))

    row = int(np.argmax([distances(each).max() for each in range(len(points))]))
    nearest = np.full(len(points), np.inf)
    for _ in range(count):
        nearest = np.minimum(nearest, distances(row))
        nearest[row] = -1
        row = int(nearest.argmax())
    return np.asarray(nearest == -1)


def _kind_counts(molecules: Molecules) -> Floats:
    """How many atoms of each kind a molecule has: a space that favours no estimator."""
    graphs = molecules.graphs
    kinds, kind = np.unique(graphs.environments[0], return_inverse=True)
    counts = np.zeros((len(molecules), len(kinds)))
    np.add.at(counts, (graphs.molecule, kind), 1)
    return counts


def _whole_scaffolds(molecules: Molecules, wanted: int, random: np.random.Generator) -> Bools:
    """Bemis-Murcko scaffolds in random order, each if it still fits. No ring is one scaffold."""
    scaffolds = [
        Chem.MolToSmiles(Chem.MurckoDecompose(mol), isomericSmiles=False) for mol in molecules
    ]
    _, scaffold, sizes = np.unique(scaffolds, return_inverse=True, return_counts=True)
    tested = np.zeros(len(sizes), bool)
    for each in random.permutation(len(sizes)):
        if sizes[each] <= wanted:
            tested[each] = True
            wanted -= sizes[each]
    return tested[scaffold]


def _given(dataset: Dataset, column: str) -> Partition:
    try:
        cells = dataset.table.cells(column)
    except MolgaugeError as error:
        raise MolgaugeError(f"{unknown('split', column, SPLITS)}, or a column: {error}") from None
    labels = [str(cells[row]).strip().lower() for row in dataset.measurements.rows]
    names = sorted(set(labels) - set(_BLANKS), key=lambda name: (len(name), name))
    if sides := {name: TRAINING for name in names if name.startswith(_TRAINING_WORDS)}:
        fold_of = sides | {name: 0 for name in names if name.startswith(_TEST_WORDS)}
        description = f"the split in column '{column}'"
    else:
        fold_of = {name: fold for fold, name in enumerate(names)}
        description = f"cross-validation on the {len(names)} folds in column '{column}'"
    if not fold_of:
        raise MolgaugeError(f"column '{column}' holds neither train and test, nor folds")
    placeless = {
        position: f"'{label}' in '{column}' names no side of the split"
        for position, label in enumerate(labels)
        if label not in fold_of
    }
    data = dataset.measurements.without(placeless)
    asked = np.array([fold_of[label] for label in labels if label in fold_of])
    first, group = groups(data.molecules)
    lowest = asked[first]
    np.minimum.at(lowest, group, asked)
    notes = []
    if len(moved := data.rows[lowest[group] != asked]):
        notes.append(
            f"moved {len(moved):,} of the rows (first row {moved[0] + 1}) to "
            f"{'training' if sides else 'another fold'}, to join a repeat or a stereoisomer"
        )
    return Partition(replace(dataset, measurements=data), lowest[group], description, notes)
