"""A model: fitted data that names its estimator."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from molgauge.contract import DiagnosticTable, Property, State
from molgauge.models.file import pack, unpacking
from molgauge.models.probes import Probes
from molgauge.models.transform import TargetTransform
from molgauge.tables import atomic_path
from molgauge.uncertainty import Calibration, Domain, Examples
from molgauge_structures import Kind

# The rest of a property is code and choice of defaults, which belong to the registry.
_STORED = (
    *("name", "unit", "stem", "conditions", "possible", "polymers"),
    *("varies_with_temperature", "logarithmic"),
)


@dataclass(frozen=True)
class Card:
    """What a model is, readable without its weights."""

    estimator: str
    properties: tuple[Property, ...]
    options: Mapping[str, Any] = field(default_factory=dict)
    molecules: bool = True
    polymers: bool = False
    trained: bool = False
    """False for a published method, whose measurements served only to calibrate it."""
    seed: int = 0
    scores: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each property: `rows`, and the held-out `answered`, `MAE` and `RMSE`."""
    sources: str = ""
    notes: Sequence[str] = ()
    """What became of the training rows."""
    molgauge_version: str = ""
    salts: bool = False

    @property
    def kinds(self) -> list[Kind]:
        """The kinds of substance that it takes."""
        taken = {Kind.MOLECULE: self.molecules, Kind.POLYMER: self.polymers, Kind.SALT: self.salts}
        return [kind for kind in Kind if taken[kind]]

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.properties]


@dataclass(frozen=True, eq=False)
class Part:
    """One fit. A model has one for each target, unless its estimator takes them together."""

    targets: tuple[Property, ...]
    state: State = field(default_factory=dict, repr=False)
    elements: Sequence[int] | None = None
    """The atomic numbers that it has seen, if that is known."""
    tables: Mapping[str, DiagnosticTable] = field(default_factory=dict, repr=False)
    transforms: Mapping[str, TargetTransform] = field(default_factory=dict)
    """For each target that the estimator did not learn as it stands."""
    probes: Probes = field(default_factory=dict, repr=False)
    """What the learnt descriptors that it uses gave when it was fitted."""
    ions: Sequence[str] = ()
    """The kinds of ion that it has seen. Without any, it is not limited to some."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the measurements of one property say of the model's reach."""

    domain: Domain
    calibration: Calibration | None
    examples: Examples


@dataclass(frozen=True, eq=False)
class Model:
    """Fitted data that names its estimator. `train` makes one, and `load_model` reads one."""

    card: Card
    parts: tuple[Part, ...] = field(repr=False)
    evidence: Mapping[str, Evidence] = field(default_factory=dict, repr=False)

    def part(self, property_name: str) -> Part:
        return next(p for p in self.parts if any(t.name == property_name for t in p.targets))

    @property
    def tables(self) -> dict[str, DiagnosticTable]:
        """The estimator's diagnostics. Those of separate fits are named after their targets."""
        return {
            name if len(self.parts) == 1 else f"{name} ({part.targets[0].name})": table
            for part in self.parts
            for name, table in part.tables.items()
        }

    def only(self, names: Collection[str]) -> Model:
        """The same model, offering only some of its properties."""
        card = replace(
            self.card,
            properties=tuple(each for each in self.card.properties if each.name in names),
            scores={name: each for name, each in self.card.scores.items() if name in names},
        )
        return Model(card, self.parts, {n: e for n, e in self.evidence.items() if n in names})

    def save(self, path: str | Path) -> None:
        with atomic_path(path) as temporary:
            Path(temporary).write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        documents = {"card": self.card, "parts": self.parts, "evidence": self.evidence}
        return pack({name: _plain(value) for name, value in documents.items()})


def load_model(source: str | Path | bytes) -> Model:
    """Read a `.molgauge` file, or its bytes. No code from it is ever run."""
    with unpacking(source) as archive:
        parts = [_part(**entry) for entry in archive.read("parts")]
        evidence = {
            name: Evidence(
                Domain(**entry["domain"]),
                Calibration(**entry["calibration"]) if entry["calibration"] else None,
                Examples(**entry["examples"]),
            )
            for name, entry in archive.read("evidence").items()
        }
        model = Model(_card(archive.read("card")), tuple(parts), evidence)
        if set(model.card.names) - {target.name for part in parts for target in part.targets}:
            raise ValueError("its card names a property that it was not fitted to")
        return model


def load_card(source: str | Path | bytes) -> Card:
    with unpacking(source) as archive:
        return _card(archive.read("card"))


def _card(entry: dict[str, Any]) -> Card:
    return Card(properties=_properties(entry.pop("properties")), **entry)


def _part(targets: list[Any], transforms: Mapping[str, Any] = frozendict(), **rest: Any) -> Part:
    found = {name: TargetTransform(**entry) for name, entry in transforms.items()}
    return Part(_properties(targets), transforms=found, **rest)


def _properties(entries: list[dict[str, Any]]) -> tuple[Property, ...]:
    stored = [{name: entry[name] for name in _STORED if name in entry} for entry in entries]
    return tuple(Property(possible=tuple(entry.pop("possible")), **entry) for entry in stored)


def _plain(value: Any) -> Any:
    if isinstance(value, Property):
        return {name: getattr(value, name) for name in _STORED}
    if isinstance(
        value, Card | Part | Evidence | Domain | Calibration | Examples | TargetTransform
    ):
        return {each.name: _plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
