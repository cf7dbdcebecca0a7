"""The nodes: some fixed, and for each estimator a Predictor and, if it learns, a Learner."""

from molgauge import Registry, Trainable
from molgauge_knime.kit import Node
from molgauge_knime.nodes.consensus import ConsensusPredictor
from molgauge_knime.nodes.data_sheet import DataSheets
from molgauge_knime.nodes.descriptors import DescriptorCalculator
from molgauge_knime.nodes.explain import Explain
from molgauge_knime.nodes.learners import EstimatorLearner, Learner
from molgauge_knime.nodes.library import VirtualLibrary
from molgauge_knime.nodes.matching import IndexMatching
from molgauge_knime.nodes.model_files import ModelReader, ModelWriter
from molgauge_knime.nodes.models import ModelInspector
from molgauge_knime.nodes.names import NameToStructure
from molgauge_knime.nodes.predictors import EstimatorPredictor, ModelPredictor, PropertyPredictor
from molgauge_knime.nodes.series import HomologousSeries
from molgauge_knime.nodes.validation import DataAudit, EstimatorComparison, ModelValidator

_FIXED = (
    PropertyPredictor,
    DataSheets,
    IndexMatching,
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
    NameToStructure,
    DescriptorCalculator,
    VirtualLibrary,
)


def all_nodes(registry: Registry) -> list[Node]:
    """Loads no weights."""
    estimators = registry.estimators.values()
    return [
        *(node(registry) for node in _FIXED),
        *(EstimatorPredictor(registry, each) for each in estimators),
        *(EstimatorLearner(registry, each) for each in estimators if issubclass(each, Trainable)),
    ]
