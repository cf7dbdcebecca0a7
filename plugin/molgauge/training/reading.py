"""A user's measurements, with an account of every row that cannot be used."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.columns import concatenated
from molgauge.contract import TEMPERATURE, Conditions, Measurements, MolgaugeError, Property
from molgauge.errors import account
from molgauge.inputs import InputTable, Query, Stated, Substances, one_or_many
from molgauge.inputs.substances import NEEDS_FRACTIONS
from molgauge.registry import Registry
from molgauge.training.targets import Target, find_targets
from molgauge.training.units import check_plausible
from molgauge_structures import Bools, Molecules

_DECADES = 20
"""A positive property of one's own is logarithmic if its middle 90 % span this factor."""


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
        unit: The targets' unit, or one for each, if it is not the property's.
        column: The structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        source: The column of citations, or else one citation for all the rows.
        registry: The plugins to use; by default, those installed.
        **conditions: As for `predict`. A heading such as `nD25` also states a temperature.

    Returns:
        The usable rows, in the properties' units. `notes()` accounts for the others.

    Raises:
        MolgaugeError: A column is missing or has no usable row, or cannot be in its unit.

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
    /,
    **query: Any,
) -> Measurements:
    """Every number beside a pure substance, even an impossible one.

    A property of one's own is declared from its data, unless a model has made it `known`.
    """
    if query.get(TEMPERATURE.name) is not None:
        targets = [each._replace(celsius=None) for each in targets]
    depends_on = {
        name
        for each in targets
        for name in (
            each.property.depends_on if registry.declares(each.property) else [TEMPERATURE.name]
        )
        if name != TEMPERATURE.name or each.celsius is None
    }
    settled = Query.of(table, registry, depends_on, [each.column for each in targets], **query)
    rows = settled.rows(table)
    substances = replace(rows, fractions=None).substances(registry)
    is_usable, refusals = _usable(substances)
    molecules, row_of = (
        Molecules(substances.components.take(is_usable).smiles),
        substances.row[is_usable],
    )
    properties: dict[str, Property] = {}
    blocks: dict[float | None, dict[str, Measurements]] = {}
    for each in targets:
        stated = {} if each.celsius is None else {TEMPERATURE.name: each.celsius}
        conditions = rows.conditions.take(row_of).changed(**stated)
        single = _column(
            table,
            each,
            Measurements(molecules, np.empty(0), (), conditions, row_of),
            refusals,
            registry,
        )
        blocks.setdefault(each.celsius, {})[each.property.name] = single
        properties[each.property.name] = (
            _declared(single, known) if not registry.declares(each.property) else each.property
        )
    remarks = settled.notes + [
        f"'{each.column}' is taken as measured at {TEMPERATURE.text(each.celsius)}"
        for each in targets
        if each.celsius is not None and properties[each.property.name].varies_with_temperature
    ]
    return replace(
        _stacked(list(blocks.values()), tuple(properties.values())), remarks=tuple(remarks)
    )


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


def _usable(substances: Substances) -> tuple[Bools, dict[int, str]]:
    """A mask on the components, and the reason for each row that gives none."""
    refusals = {row: why.removesuffix(NEEDS_FRACTIONS) for row, why in substances.refusals.items()}
    is_labelled = substances.mass_ratio != 1
    return ~is_labelled, refusals | dict.fromkeys(
        substances.row[is_labelled].tolist(), "deuterated"
    )


def _column(
    table: InputTable,
    target: Target,
    entries: Measurements,
    refusals: dict[int, str],
    registry: Registry,
) -> Measurements:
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
    found = replace(
        entries, values=values[:, None], properties=(wanted,), unused={wanted.name: reasons}
    )
    check_plausible(target.column, found.of(wanted.name), registry)
    return found


def _declared(data: Measurements, known: Sequence[Property]) -> Property:
    [own], values = data.properties, data.values[np.isfinite(data.values)]
    varies = own.varies_with_temperature or TEMPERATURE.name in data.conditions.stated
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    spans_decades = (
        values.min() > 0
        and high > _DECADES * low
        and 2 * middle < np.sqrt(low * high) + (low + high) / 2
    )
    logarithmic = own.logarithmic if own in known else bool(spans_decades)
    possible = (0, np.inf) if logarithmic else own.possible
    return replace(own, varies_with_temperature=varies, logarithmic=logarithmic, possible=possible)


def _stacked(
    blocks: list[dict[str, Measurements]], properties: tuple[Property, ...]
) -> Measurements:
    """Columns that were measured at different temperatures give entries of their own."""
    firsts = [next(iter(block.values())) for block in blocks]
    gap = np.full((len(firsts[0]), 1), np.nan)
    values = np.block(
        [[block[p.name].values if p.name in block else gap for p in properties] for block in blocks]
    )
    names = dict.fromkeys(name for each in firsts for name in each.conditions.stated)
    stated = concatenated([{name: each.conditions[name] for name in names} for each in firsts])
    whole = Measurements(
        Molecules(firsts[0].molecules.smiles * len(blocks)),
        values,
        properties,
        Conditions(len(values), stated),
        np.tile(firsts[0].rows, len(blocks)),
    )
    kept = whole.take(np.isfinite(values).any(axis=1))
    unused = {**each.unused for block in blocks for each in block.values()}
    return replace(kept, molecules=Molecules(kept.molecules.smiles), unused=unused)
