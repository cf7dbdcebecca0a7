"""The built-in plugin: estimators, models, properties, descriptors, names and measured values."""

from collections.abc import Iterable
from pathlib import Path

from molgauge import Descriptor, Estimator, Measurements, Property, Resolver, hookimpl
from molgauge_estimators.graph_machine import GraphMachine
from molgauge_estimators.groups import ConstantinouGani, GeometricalFragments, GroupAdditive, Joback
from molgauge_estimators.measured import shipped_measurements
from molgauge_estimators.names import RESOLVERS
from molgauge_estimators.properties import PROPERTIES
from molgauge_estimators.qspr import QSPR_ESTIMATORS
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.zep import Zep
lazy from molgauge_estimators.descriptors import DESCRIPTORS
lazy from molgauge_estimators.predicted import predicted_descriptors


@hookimpl
def molgauge_estimators() -> Iterable[type[Estimator]]:
    return [
        UnrootedGraphMachine,
        GraphMachine,
        *QSPR_ESTIMATORS,
        Zep,
        GeometricalFragments,
        GroupAdditive,
        Joback,
        ConstantinouGani,
    ]


@hookimpl
def molgauge_models() -> Iterable[Path]:
    return sorted((Path(__file__).parent / "models").glob("*.molgauge"))


@hookimpl
def molgauge_properties() -> Iterable[Property]:
    return PROPERTIES


@hookimpl
def molgauge_descriptors() -> Iterable[Descriptor]:
    return [*DESCRIPTORS, *predicted_descriptors()]


@hookimpl
def molgauge_resolvers() -> Iterable[Resolver]:
    return RESOLVERS


@hookimpl
def molgauge_measurements() -> Iterable[Measurements]:
    return shipped_measurements(PROPERTIES)
