"""The estimators that learn from a table of descriptors."""

from molgauge_estimators.qspr.mlp import MultilayerPerceptron
from molgauge_estimators.qspr.mlr import MultipleLinearRegression
from molgauge_estimators.qspr.pls import LatentConsensus, PartialLeastSquares
from molgauge_estimators.qspr.rbf import RadialBasisNetwork

QSPR_ESTIMATORS = (
    MultipleLinearRegression,
    RadialBasisNetwork,
    MultilayerPerceptron,
    PartialLeastSquares,
    LatentConsensus,
)
