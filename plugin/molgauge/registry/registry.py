"""The registry: loads each plugin apart, so that a broken one stops nothing else."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any
lazy import multiprocessing

import pluggy

from molgauge.contract import (
    Descriptor,
    Descriptors,
    Estimator,
    ForgivingDescriptors,
    Measurements,
    MolgaugeError,
    Property,
    Resolver,
    Trainable,
    hooks,
    make_options,
    unknown,
)
from molgauge.models import Card, Model, Part, load_card, load_model
from molgauge.registry.admission import check_hooks, checked, id_of, name_of

BUILT_IN = "built-in"
DEFAULT_PROPERTY = "refractive_index"


@dataclass(frozen=True, eq=False)
class Shipped:
    """A model that comes with a plugin. An estimator that needs no training may have no file."""

    card: Card
    path: Path | None

    @property
    def name(self) -> str:
        """Its file's stem, by which users name it."""
        return self.path.stem if self.path else self.card.estimator

    @cached_property
    def model(self) -> Model:
        return (
            load_model(self.path) if self.path else Model(self.card, (Part(self.card.properties),))
        )


class Registry:
    """The installed plugins, and any further ones given here as `{name: module or object}`.

    Of two things with one name the earlier stands, the built-in ones first of all: installing
    a plugin changes nothing that was there. The later one is an entry in `errors`.
    """

    def __init__(self, plugins: Mapping[str, object] | None = None, installed: bool = True) -> None:
        self._arguments = (dict(plugins or {}), installed)
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self._errors: dict[str, list[str]] = {}
        self._origins: dict[tuple[str, str], str] = {}
        self._namesakes: dict[str, list[Property]] = {}
        self.versions: dict[str, str] = {}
        self.descriptors = Descriptors(self._descriptors_by_name)
        points = entry_points(group=hooks.PROJECT) if installed else ()
        for point in sorted(points, key=lambda point: (point.name != BUILT_IN, point.name)):
            self._register(point.name, point.load, point.dist.version if point.dist else "")
        for name, plugin in self._arguments[0].items():
            self._register(name, lambda plugin=plugin: plugin, "")  # type: ignore[misc]

    @staticmethod
    @cache
    def installed() -> Registry:
        """The one that functions use when they are given none."""
        return Registry()

    def __reduce__(self) -> tuple[Any, ...]:
        is_default = self._arguments == ({}, True)
        return (Registry.installed, ()) if is_default else (Registry, self._arguments)

    @cached_property
    def estimators(self) -> dict[str, type[Estimator]]:
        return self._collect("estimator", id_of)

    @cached_property
    def properties(self) -> dict[str, Property]:
        return self._collect("property", partial(name_of, Property), hook="molgauge_properties")

    @cached_property
    def shipped(self) -> list[Shipped]:
        def read(path: Path) -> Shipped:
            return Shipped(load_card(path), Path(path))

        found = list(self._listed("molgauge_models", read))
        with_files = {(plugin, shipped.card.estimator) for plugin, shipped in found}
        for estimator in self.estimators.values():
            plugin = self.origin("estimator", estimator.id)
            if not issubclass(estimator, Trainable) and (plugin, estimator.id) not in with_files:
                properties = tuple(self.limits_of(estimator.id))
                card = Card(
                    estimator.id, properties, polymers=estimator.polymers, salts=estimator.salts
                )
                found.append((plugin, Shipped(card, None)))
        found.sort(key=lambda pair: list(self.versions).index(pair[0]))
        return [shipped for _, shipped in found if shipped.card.estimator in self.estimators]

    @cached_property
    def resolvers(self) -> list[Resolver]:
        return self._built_in_last("molgauge_resolvers", Resolver)

    @cached_property
    def measurements(self) -> list[Measurements]:
        vars(self)["measurements"] = []  # a hook that reads a table may come back here
        return self._built_in_last("molgauge_measurements", Measurements)

    def errors(self, descriptors: bool = False) -> dict[str, list[str]]:
        """What went wrong in each plugin. Descriptors are slow to list, so only if asked."""
        _ = self.properties, self.shipped, self.resolvers
        _ = descriptors and (len(self.descriptors), self.measurements)
        return self._errors

    def origin(self, kind: str, name: str) -> str:
        """The plugin that brought an `estimator`, a `property` or a `descriptor`."""
        return self._origins[kind, name]

    def estimator(self, estimator_id: str) -> type[Estimator]:
        if estimator_id not in self.estimators:
            raise self._missing("estimator", estimator_id, self.estimators)
        return self.estimators[estimator_id]

    def default_estimator(self, target: Property | None = None) -> str:
        """The id of a property's default estimator, or else of the refractive index's."""
        usual = self.property(DEFAULT_PROPERTY, or_new=True)
        found = (target and target.default_estimator) or usual.default_estimator
        return self.estimator(found or next(iter(self.estimators), "")).id

    def property(
        self, name: str, or_new: bool = False, own: Iterable[Property] = (), aliases: bool = True
    ) -> Property:
        """By its name, its stem or an alias.

        Args:
            name: What the user called it.
            or_new: Take any other name for a user's own property.
            own: A model's properties, which keep their meaning whatever is declared.
            aliases: False for the heading of a column, where `n` or `mp` may mean anything.
        """
        known = [*map(self.declared, own), *self.properties.values()]
        for by_alias in (False, aliases):
            for each in known:
                if each.is_called(name, by_alias):
                    return each
        if or_new:
            return Property(name)
        raise self._missing("property", name, self.properties)

    def limits_of(self, estimator_id: str) -> list[Property]:
        """The properties that an estimator is limited to, as its own plugin declares them."""
        names, _ = self.estimator(estimator_id).predicts, self.properties
        own = self._namesakes.get(self.origin("estimator", estimator_id), [])
        return [self.property(name, True, own) for name in names]

    def declared(self, stored: Property) -> Property:
        """A model's property with the rules that a plugin declares for it, if one does."""
        return self.properties[stored.name] if self.declares(stored) else stored

    def declares(self, target: Property) -> bool:
        """False for a user's own property."""
        return target.name in self.properties and self.properties[target.name].is_same(target)

    def instantiate(self, card: Card, part: Part) -> Estimator:
        estimator = self.estimator(card.estimator)
        options = make_options(estimator.Options, card.options)
        descriptors = ForgivingDescriptors(self._descriptors_by_name)
        # The estimator meets only the logarithm, to which neither the unit nor the limits apply.
        logs = [name for name, each in part.transforms.items() if each.logarithmic]
        targets = [Property(each.name) if each.name in logs else each for each in part.targets]
        return estimator(options, targets, part.state, descriptors)

    def _register(self, name: str, load: Callable[[], object], version: str) -> None:
        self.versions.setdefault(name, version)
        try:
            with redirect_stdout(sys.stderr):  # a greeting would land in the user's table
                plugin = load()
            check_hooks(self._manager, plugin)
            self._manager.register(plugin, name)
        except (Exception, SystemExit) as error:
            self._fail(name, error)

    def _listed[Item](
        self, hook: str, convert: Callable[[Any], Item]
    ) -> Iterator[tuple[str, Item]]:
        implementations = getattr(self._manager.hook, hook).get_hookimpls()
        order = list(self.versions)  # so that `trylast` and `tryfirst` jump no queue
        for implementation in sorted(implementations, key=lambda i: order.index(i.plugin_name)):
            plugin = implementation.plugin_name
            try:
                items = list(implementation.function())
            except (Exception, SystemExit) as error:
                self._fail(plugin, error)
                continue
            for item in items:
                try:
                    yield plugin, convert(item)
                except Exception as error:
                    self._fail(plugin, error)

    def _built_in_last[Item](self, hook: str, kind: type[Item]) -> list[Item]:
        listed = self._listed(hook, partial(checked, kind))
        return [item for _, item in sorted(listed, key=lambda pair: pair[0] == BUILT_IN)]

    def _collect(self, kind: str, naming: Callable[[Any], str], hook: str = "") -> dict[str, Any]:
        collected: dict[str, Any] = {}
        listed = self._listed(hook or f"molgauge_{kind}s", lambda item: (naming(item), item))
        for plugin, (name, item) in listed:
            if name not in collected:
                collected[name], self._origins[kind, name] = item, plugin
            elif not (isinstance(item, Property) and item.is_same(collected[name])):
                first = self._origins[kind, name]
                if isinstance(item, Property):
                    self._namesakes.setdefault(plugin, []).append(item)
                self._fail(plugin, f"its {kind} '{name}' repeats that of plugin '{first}'")
        return collected

    @cached_property
    def _descriptors(self) -> dict[str, Descriptor]:
        return self._collect("descriptor", partial(name_of, Descriptor))

    def _descriptors_by_name(self) -> dict[str, Descriptor]:
        return self._descriptors

    def _fail(self, plugin: str, error: BaseException | str) -> None:

        message = error if isinstance(error, str) else f"{type(error).__name__}: {error}"
        self._errors.setdefault(plugin, []).append(message)
        if not multiprocessing.parent_process():  # each worker would say it again
            logging.getLogger("molgauge").warning("plugin '%s' has a fault: %s", plugin, message)

    def _missing(self, kind: str, name: str, known: Mapping[str, Any]) -> MolgaugeError:
        broken = "".join(f". Plugin '{p}' is broken: {e[0]}" for p, e in self._errors.items())
        return MolgaugeError(f"{unknown(kind, name, known)}{broken}")
