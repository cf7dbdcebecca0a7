"""What `pytest --pyargs molgauge.testing` runs: the kit on every third-party plugin."""

import pytest

from molgauge.registry import BUILT_IN, Registry
from molgauge.testing.suite import Conformance, check_descriptor

_REGISTRY = Registry.installed()

for _id in _REGISTRY.estimators:
    if _REGISTRY.origin("estimator", _id) != BUILT_IN:
        globals()[f"Test_{_id}"] = type(f"Test_{_id}", (Conformance,), {"estimator": _id})


def test_every_plugin_loads() -> None:
    if set(_REGISTRY.versions) <= {BUILT_IN}:
        pytest.fail("no plugin is installed; it needs an entry point in the group 'molgauge'")
    if errors := _REGISTRY.errors(descriptors=True):
        pytest.fail(str(errors))


@pytest.mark.parametrize(
    "name", [n for n in _REGISTRY.descriptors if _REGISTRY.origin("descriptor", n) != BUILT_IN]
)
def test_a_descriptor_depends_on_its_molecule_alone(name: str) -> None:
    check_descriptor(name)
