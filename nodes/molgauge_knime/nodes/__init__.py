"""The nodes: some fixed, and a Learner and a Predictor for each estimator that can have them."""

from molgauge import Registry, Trainable
from molgauge_knime.controls.models import shipping_estimators
from molgauge_knime.kit import Node
from molgauge_knime.nodes.consensus import ConsensusPredictor
from molgauge_knime.nodes.descriptors import DescriptorCalculator
from molgauge_knime.nodes.explain import Explain
from molgauge_knime.nodes.learners import EstimatorLearner, Learner
from molgauge_knime.nodes.library import VirtualLibrary
from molgauge_knime.nodes.models import ModelInspector, ModelReader, ModelWriter
from molgauge_knime.nodes.predictors import EstimatorPredictor, ModelPredictor, PropertyPredictor
from molgauge_knime.nodes.series import HomologousSeries
from molgauge_knime.nodes.validation import DataAudit, EstimatorComparison, ModelValidator

_FIXED = (
    PropertyPredictor,
    Explain,
    ConsensusPredictor,
    Learner,
    ModelPredictor,
    ModelReader,
    ModelWriter,
    ModelInspector,
    DataAudit,
    EstimatorComparison,
    ModelValidator,
    HomologousSeries,
    DescriptorCalculator,
    VirtualLibrary,
)


def all_nodes(registry: Registry) -> list[Node]:
    """Loads no weights."""
    estimators, shipping = registry.estimators.values(), shipping_estimators(registry)
    return [
        *(node(registry) for node in _FIXED),
        *(EstimatorPredictor(registry, each) for each in estimators if each.id in shipping),
        *(EstimatorLearner(registry, each) for each in estimators if issubclass(each, Trainable)),
    ]
