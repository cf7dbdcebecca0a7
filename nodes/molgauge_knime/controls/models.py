"""Where a node's model comes from: a port, or the models that come with an estimator."""

from molgauge import Registry
from molgauge_knime.kit import Call, Choice, ModelSpec, Port, Table

AUTOMATIC, BEST = "automatic", "best available"
MODEL = Port("Model", "A model from a Learner or a Model Reader.", model=True)


def shipping_estimators(registry: Registry) -> list[str]:
    shipping = {shipped.card.estimator for shipped in registry.shipped}
    return [name for name in registry.estimators if name in shipping]


def shipped_choice(registry: Registry) -> Choice:
    return Choice(
        "Estimator",
        f"Whose models to use. The *{BEST}* is each property's default for molecules or for "
        "polymers, which no plugin changes.",
        BEST,
        choices=[BEST, *shipping_estimators(registry)],
    )


def chosen_shipped(call: Call, registry: Registry) -> str | None:
    """An estimator's id, checked so that it is never taken for the name of a file."""
    return None if call["estimator"] == BEST else registry.estimator(call["estimator"]).id


def property_choice(registry: Registry) -> Choice:
    """Among the known properties, and those of the models that are connected."""

    def offered(table: Table | None, models: ModelSpec | list[ModelSpec] | None) -> list[str]:
        connected = models if isinstance(models, list) else [models]
        own = [name for model in connected if model for name in model.names]
        return list(dict.fromkeys([AUTOMATIC, *registry.properties, *own]))

    usual = f"*{AUTOMATIC.title()}* is the refractive index, or else the only one on offer."
    return Choice("Property", usual, AUTOMATIC, choices=offered)


def chosen_property(call: Call) -> str | None:
    return None if call["property"] == AUTOMATIC else call["property"]


def estimator_choice(registry: Registry) -> Choice:
    """Any estimator; at first the one behind the default models."""
    default = registry.default_estimator()
    return Choice("Estimator", "The method.", default, choices=list(registry.estimators))
