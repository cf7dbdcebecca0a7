"""Where a node's model comes from: a port, or the models that come with an estimator."""

from molgauge import Registry
from molgauge_knime.kit import Choice, Port

BEST = "best available"
MODEL = Port("Model", "A model from a Learner or a Model Reader.", model=True)


def shipping_estimators(registry: Registry) -> list[str]:
    shipping = {shipped.card.estimator for shipped in registry.shipped}
    return [name for name in registry.estimators if name in shipping]


def shipped_choice(registry: Registry, more: str = "") -> Choice:
    return Choice(
        "Estimator",
        f"Whose models to use. The *{BEST}* is each property's default for molecules or for "
        f"polymers, which no plugin changes.{more}",
        BEST,
        choices=[BEST, *shipping_estimators(registry)],
    )


def estimator_choice(registry: Registry) -> Choice:
    """Any estimator; at first the one behind the default models."""
    names = list(registry.estimators)
    usual = [each.default_estimator for each in registry.properties.values()]
    default = next((name for name in [*usual, *names] if name in names), "")
    return Choice("Estimator", "The method.", default, choices=names)
