"""The built-in plugin: the estimators, their shipped models, the properties and the descriptors."""

from collections.abc import Iterable
from pathlib import Path

from molgauge import Descriptor, Estimator, Property, hookimpl
from molgauge_estimators.graph_machine import GraphMachine
from molgauge_estimators.groups import ConstantinouGani, GeometricalFragments, GroupAdditive, Joback
from molgauge_estimators.properties import PROPERTIES
from molgauge_estimators.qspr import QSPR_ESTIMATORS
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.zep import Zep
lazy from molgauge_estimators.descriptors import DESCRIPTORS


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

    return DESCRIPTORS
