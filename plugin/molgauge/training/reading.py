"""A user's measurements, with an account of every row that cannot be used."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.contract import CONDITIONS, TEMPERATURE, Measurements, MolgaugeError, Property
from molgauge.errors import account
from molgauge.inputs import InputTable, Query, Rows, Stated, one_or_many
from molgauge.inputs.substances import NEEDS_FRACTIONS
from molgauge.registry import Registry
from molgauge.training.targets import Target, find_targets
from molgauge.training.units import check_unit
from molgauge_structures import Floats, Ints, Molecules

_DECADES = 20
"""A positive property of one's own is logarithmic if its middle 90 % span this factor."""
_MOST_ZEROS, _MOST_NEGATIVE = 0.1, 0.02
"""Of its values. A zero often stands for "below detection". Both kinds are then impossible."""


def read_measurements(
    data: Any,
    target: str | Sequence[str],
    properties: str | Sequence[str] | None = None,
    *,
    unit: str | Sequence[str] | None = None,
    column: str | None = None,
    sheet: str | None = None,
    source: str | None = None,
    registry: Registry | None = None,
    **conditions: Stated,
) -> Measurements:
    """Read measured values, to train on or to offer through the hook `molgauge_measurements`.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists) or a file.
        target: The column of measurements, or several.
        properties: What each target holds, unless its name says so. Any new name is your own.
        unit: The targets' unit, or one for each, if not the heading's or the property's.
        column: The structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        source: The column of citations, or else one citation for all the rows.
        registry: The plugins to use; by default, those installed.
        **conditions: As for `predict`. A heading such as `nD25` also states a temperature.

    Returns:
        The usable rows, in the properties' units. `notes()` accounts for the others.

    Raises:
        MolgaugeError: A column is missing or has no usable row, or is in another unit or several.

    >>> table = {"smiles": ["CCO", "CCCCCC"], "bp": [78.3, 68.7]}
    >>> read_measurements(table, "bp", "boiling_point", unit="°C").values.round(1).tolist()
    [[351.4], [341.8]]
    """
    registry = registry or Registry.installed()
    table = InputTable.of(data, column, sheet=sheet, registry=registry)
    targets = find_targets(
        [table.name(each) for each in one_or_many(target)], properties, unit, registry
    )
    found = possible_only(read_targets(table, targets, registry, column=column, **conditions))
    if source is None:
        return found
    cited = table.cells(source) if source in table.names else [source] * len(table)
    return replace(found, sources=np.array(cited, object)[found.rows])


def read_targets(
    table: InputTable,
    targets: Sequence[Target],
    registry: Registry,
    known: Sequence[Property] = (),
    may_be_mixed: bool = False,
    /,
    **query: Any,
) -> Measurements:
    """Every number beside a pure substance, even an impossible one.

    A property of one's own is declared from its data, unless a model has made it `known`.
    """
    targets = [_unless_stated(each, query) for each in targets]
    if len({(each.property.name, each.conditions) for each in targets}) < len(targets):
        raise MolgaugeError("two target columns hold the same property at the same conditions")
    sought = {*(set(_depends_on(each, registry)) - set(each.conditions)) for each in targets}
    settled = Query.of(table, registry, sought, [each.column for each in targets], **query)
    rows = settled.rows(table)
    headings = [*dict.fromkeys(each.conditions for each in targets)]
    entries, heading_of, refusals = _entries(rows, headings, registry)

    properties = {each.property.name: each.property for each in targets}
    values = np.full((len(entries), len(properties)), np.nan)
    unused: dict[str, dict[int, str]] = {name: {} for name in properties}
    remarks = settled.notes
    for each in targets:
        own, is_its = each.property, heading_of == headings.index(each.conditions)
        if not registry.declares(own) and TEMPERATURE.name in {
            *each.conditions,
            *settled.conditions,
        }:
            own = properties[own.name] = replace(own, varies_with_temperature=True)
        its = replace(entries.take(is_its), properties=(own,))
        found, reasons = _column(table, each, its, refusals, registry)
        check_unit(each, replace(its, values=found[:, None]).of(own.name), registry, may_be_mixed)
        values[is_its, list(properties).index(own.name)] = found
        unused[own.name] |= reasons
        remarks += [each.remark] * bool(each.remark) + [
            f"'{each.column}' is taken as measured at {CONDITIONS[name].text(value)}"
            for name, value in each.conditions.items()
            if name in own.depends_on
        ]
    declared = [
        each if registry.declares(each) else _with_scale(each, column, known)
        for each, column in zip(properties.values(), values.T, strict=True)
    ]
    whole = replace(entries, values=values, properties=tuple(declared))
    kept = whole.take(np.isfinite(values).any(axis=1))
    molecules = Molecules(kept.molecules.smiles)  # so that the others do not travel with them
    return replace(kept, molecules=molecules, unused=unused, remarks=tuple(remarks))


def possible_only(data: Measurements) -> Measurements:
    """Without the values that lie beyond their property's limits."""
    lowest, highest = np.array([each.possible for each in data.properties]).T
    impossible = (data.values <= lowest) | (data.values >= highest)
    return without_values(data, np.where(impossible, "an impossible value", ""))


def without_values(data: Measurements, reasons: NDArray[np.str_]) -> Measurements:
    """`reasons` are like `data.values`, with a text for each value that is left out."""
    unused = {
        name: {
            **data.unused.get(name, {}),
            **dict(zip(data.rows[why != ""].tolist(), why[why != ""].tolist(), strict=True)),
        }
        for name, why in zip(data.names, reasons.T, strict=True)
    }
    values = np.where(reasons == "", data.values, np.nan)
    kept = replace(data, values=values).take(np.isfinite(values).any(axis=1))
    return replace(kept, unused=unused, remarks=data.remarks)


def _unless_stated(target: Target, stated: Mapping[str, Any]) -> Target:
    """A condition that the user states goes before that of a heading."""
    kept = {name: each for name, each in target.conditions.items() if stated.get(name) is None}
    return target._replace(conditions=frozendict(kept))


def _depends_on(target: Target, registry: Registry) -> list[str]:
    return target.property.depends_on if registry.declares(target.property) else [TEMPERATURE.name]


def _entries(
    rows: Rows, headings: Sequence[Mapping[str, float]], registry: Registry
) -> tuple[Measurements, Ints, dict[int, str]]:
    """Each pure substance at the conditions of each heading, still without values.

    Also each entry's heading, and the reason for each row that gives no entry.
    """
    substances = replace(rows, fractions=None).substances(registry)
    refusals = {row: why.removesuffix(NEEDS_FRACTIONS) for row, why in substances.refusals.items()}
    is_plain = substances.mass_ratio == 1
    refusals |= dict.fromkeys(substances.row[~is_plain].tolist(), "deuterated")
    row_of = np.tile(substances.row[is_plain], len(headings))
    heading_of = np.repeat(np.arange(len(headings)), is_plain.sum())
    conditions = rows.conditions.take(row_of)
    for name in {*each for each in headings}:
        headed = np.array([each.get(name, np.nan) for each in headings])[heading_of]
        stated = np.where(np.isnan(headed), conditions[name], headed)
        conditions = conditions.changed(**{name: stated})
    molecules = Molecules(substances.components.take(is_plain).smiles * len(headings))
    entries = Measurements(molecules, np.empty((len(row_of), 0)), (), conditions, row_of)
    return entries, heading_of, refusals


def _column(
    table: InputTable,
    target: Target,
    entries: Measurements,
    refusals: dict[int, str],
    registry: Registry,
) -> tuple[Floats, dict[int, str]]:
    """A value for each entry, or NaN, and the reason for each row that gives none."""
    wanted, (factor, offset) = target.property, target.conversion()
    cells, reasons = table.numbers(target.column)
    values, reasons = cells[entries.rows] * factor + offset, reasons | refusals
    unfit = {
        f"a polymer has no {wanted.name}": entries.molecules.is_polymer & (not wanted.polymers)
    }
    for name, stated in entries.conditions.stated.items():
        if name in wanted.depends_on or not registry.declares(wanted):
            unfit[f"no {name}"] = np.isnan(stated) & np.isfinite(values)
    for reason, mask in unfit.items():
        reasons |= dict.fromkeys(entries.rows[mask].tolist(), reason)
        values[mask] = np.nan
    if not np.isfinite(values).any():
        raise MolgaugeError(f"column '{target.column}' has no usable row: {account(reasons)}")
    return values, reasons


def _with_scale(own: Property, values: Floats, known: Sequence[Property]) -> Property:
    """Logarithmic if a model has it so, or else if the values span decades and crowd below."""
    values = values[np.isfinite(values)]
    logarithmic = own.logarithmic
    is_positive = np.mean(values == 0) <= _MOST_ZEROS and np.mean(values < 0) <= _MOST_NEGATIVE
    if is_positive and not any(map(own.is_same, known)):
        low, middle, high = np.quantile(values[values > 0], [0.05, 0.5, 0.95])
        logarithmic = high > _DECADES * low and 2 * middle < np.sqrt(low * high) + (low + high) / 2
    return replace(own, logarithmic=True, possible=(0, np.inf)) if logarithmic else own
