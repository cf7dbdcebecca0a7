"""The descriptor group `properties`: what the default models predict, for users to build on."""

from collections.abc import Iterable
from functools import cache, partial
from types import SimpleNamespace

import numpy as np

import molgauge_estimators as built_in
from molgauge import Descriptor, Molecules, Predictor, Registry, Workers
from molgauge_structures import Floats

GROUP = "properties"


def predicted_descriptors() -> Iterable[Descriptor]:
    """One for each property. A linear model is better served by the logarithm of a wide range."""
    for column, target in enumerate(_predictor().targets):
        name, what = target.stem, f"predicted {target.label}"
        if target.logarithmic:
            name, what = f"log10_{name}", f"decimal logarithm of the {what}"
        description = f"The {what}{' at 20 °C' * target.varies_with_temperature}"
        compute = partial(_column, column)
        yield Descriptor(f"predicted_{name}", description, compute, (GROUP,), learnt=True)


@cache
def _predictor() -> Predictor:
    """Its registry has no descriptors, measured values or other plugins.

    So these descriptors cannot call themselves, and nothing that is installed changes them.
    """
    hooks = "molgauge_estimators", "molgauge_models", "molgauge_properties"
    plugin = SimpleNamespace({name: getattr(built_in, name) for name in hooks})
    return Predictor("all", registry=Registry({"built-in": plugin}, installed=False))


def _column(column: int, molecules: Molecules) -> Floats:
    return molecules.cached(("descriptor group", GROUP), _table)[:, column]


def _table(molecules: Molecules) -> Floats:
    _, results = _predictor().whole({"smiles": molecules.smiles}, column="smiles", jobs=Workers(1))
    return np.column_stack(
        [np.log10(each.values) if target.logarithmic else each.values for target, each in results]
    )
