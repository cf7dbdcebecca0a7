"""Which columns a Predictor appends, and in which units."""

from collections.abc import Sequence

from molgauge import CONDITIONS, MolgaugeError, Predictor, Property
from molgauge_knime.controls.conditions import BLENDS, BY_HEADING, condition_controls
from molgauge_knime.controls.structures import APPENDED_SMILES
from molgauge_knime.kit import AnyOf, Call, IsNot, Port, Rule, Section, Ticks, Value, only_when

PREDICTIONS = Port(
    "Predictions",
    "The same rows and columns, the structure that was understood and, for each property: the "
    "value (`_pred`), its 95 % interval (`_low`, `_high`), how far to trust it (`_domain`), the "
    "estimator (`_model`), whether the model saw the molecule (`_in_training`), a `_note`, and a "
    "measured value with its citation (`_measured`, `_source`). A row that cannot be answered "
    "has no value, and its note says why.",
    structures=APPENDED_SMILES,
)
PREDICTIONS_VIEW = Port("Report", "The first rows, drawn with their values, to sort and to filter.")
_KIND_TITLES = {
    "structure": "Structure used",
    "pred": "Predicted value",
    "interval": "95 % interval",
    "domain": "Domain",
    "model": "Estimator",
    "note": "Note",
    "measured": "Measured value",
}
UNITS: Section = {
    "units": Value(
        "Other units (such as °C; mmHg)",
        "Each converts every result that it fits, and the names of the columns follow.",
    )
}
REPORTING: Section = {
    "rows_shown": Value(
        "Rows in the view", "Each is drawn, which takes time.", 50, 1, 2000, advanced=True
    ),
    "strict": Value(
        "Fail if a row is refused",
        "Otherwise such a row gets no value and a note, and the node a warning.",
        False,
        advanced=True,
    ),
}
OUTPUT: Section = {
    "kinds": Ticks(
        "Columns to append",
        "Each kind is appended for every property.",
        list(Predictor.COLUMN_KINDS),
        choices={kind: (_KIND_TITLES[kind], f"{t}.") for kind, t in Predictor.COLUMN_KINDS.items()},
    ),
    **UNITS,
    **REPORTING,
}


def conditions_of(properties: Sequence[Property], *otherwise: Rule) -> Section:
    """Each condition applies if a ticked property may depend on it, or another rule holds."""
    section: Section = {}
    for name, condition in CONDITIONS.items():
        unaffected = [each.name for each in properties if name not in each.depends_on]
        matters = AnyOf((IsNot("properties", unaffected), *otherwise))
        section |= only_when(condition_controls(condition), matters)
    return section | BLENDS | BY_HEADING


def ticked(call: Call, key: str, what: str) -> list[str]:
    if not call[key]:
        raise MolgaugeError(f"tick at least one {what}")
    return list(call[key])
