"""The nodes that audit measurements, compare estimators and validate one."""

import math
from typing import Any

from molgauge import Model, make_options, plan_training
from molgauge.validation import (
    MOST_PERMUTATIONS,
    SUSPECT,
    Audit,
    Comparison,
    Evaluation,
    audit,
    compare,
    evaluate,
    scored_property,
)
from molgauge_knime.controls.conditions import MEASURED_AT
from molgauge_knime.controls.models import AUTOMATIC, estimator_choice, estimator_entries
from molgauge_knime.controls.options import JOBS, SEED, option_lines, options, options_by_estimator
from molgauge_knime.controls.splits import SPLIT, split_arguments
from molgauge_knime.controls.targets import (
    MEASURED,
    data_arguments,
    pick_targets,
    target_arguments,
    target_controls,
)
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Choice,
    Connected,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Table,
    Ticks,
    Value,
    only_when,
    view_of,
)

_FITTED = Port(
    "Model", "A fitted model, to use in place of training an estimator.", model=True, optional=True
)
_OPTIONS = option_lines("The estimator's options, which its own Learner describes.", advanced=False)
_TO_TRAIN = Connected(_FITTED.name, wanted=False)
_USUAL = -1


class _Study(Node):
    role, category = "Other", Category.VALIDATE
    inputs: tuple[Port, ...] = (MEASURED, _FITTED)

    def arguments(self, call: Call, table: Table) -> dict[str, Any]:
        return data_arguments(call, table, self.registry) | target_arguments(call)

    def stem(
        self, call: Call, table: Table, model: ModelSpec | None = None, estimator: str | None = None
    ) -> str:
        """Of the property that is studied, once the columns are picked."""
        picked = pick_targets(call, table, self.registry, model.names if model else ())
        if model:
            return scored_property(
                **target_arguments(call), model=model.stand_in(), registry=self.registry
            ).stem
        return plan_training(estimator, **picked, registry=self.registry).properties[0].stem

    def check_options(self, estimator: str, given: dict[str, Any]) -> None:
        make_options(self.registry.estimator(estimator).Options, given)


class DataAudit(_Study):
    """Finds wrong measurements.

    Each value is compared with what a model expects that never saw the molecule. Repeats and
    mirror images that disagree, and values that seem to be in another unit, are noted too.
    """

    id, name, icon = "data-audit", "Data Audit", "audit"
    added_sections = frozendict(Conditions="0.2.0")
    outputs = (
        Port(
            "Audit",
            f"The same rows and columns, with `audit_score` ({SUSPECT:g} or more is suspect) "
            "and `audit_note`.",
        ),
    )
    view = Port("Report", "The suspect rows, drawn, the worst first.")

    def dialog(self) -> Dialog:
        usual = "The default estimator or, for a small table, its shipped model if that is closer."
        judge = Choice(
            "Estimator",
            "What learns from the other rows.",
            AUTOMATIC,
            choices={AUTOMATIC: ("Automatic", usual), **estimator_entries(self.registry)},
            when=(_TO_TRAIN,),
        )
        return {
            "Input": target_controls(self.registry),
            "Audit": {"estimator": judge, **_OPTIONS, **SEED, **JOBS},
            "Conditions": MEASURED_AT,
        }

    def configure(self, call: Call, table: Table, model: ModelSpec | None = None) -> list[Any]:
        self.stem(call, table, model)
        if call["estimator"] != AUTOMATIC:
            self.check_options(call["estimator"], options(call, {}))
        return [Appended(table, [Audit.empty_columns(table.kinds)])]

    def execute(self, call: Call, table: Table, model: Model | None = None) -> list[Any]:
        estimator = None if call["estimator"] == AUTOMATIC else call["estimator"]
        arguments = self.arguments(call, table)
        result = audit(**arguments, model=model, estimator=estimator, options=options(call, {}))
        call.warnings += result.notes + [str(result)] * bool(len(result.suspects))
        call.variables["suspects"] = len(result.suspects)
        return [Appended.whole(table, result.columns()), view_of(result)]


class EstimatorComparison(_Study):
    """Ranks estimators on your measurements, all on the same folds.

    One that fails keeps its line, with the cause. The best one's id is the flow variable
    `molgauge_best_estimator`, which can set the estimator of a Learner.
    """

    id, name, icon = "estimator-comparison", "Estimator Comparison", "comparison"
    added_sections = frozendict(Conditions="0.2.0")
    inputs = (MEASURED,)
    outputs = (
        Port(
            "Ranking",
            "For each estimator: its rank and score with their 95 % ranges, its errors, "
            "the share of rows that it answered and the time that it took.",
        ),
    )
    view = Port("Report", "The ranking with its uncertainty, and each estimator's predictions.")

    def dialog(self) -> Dialog:
        titles = estimator_entries(self.registry)
        which = Ticks(
            "Estimators (all that apply, if none is included)", "Which to rank.", [], choices=titles
        )
        whose = option_lines("Each name starts with its estimator, as in `graph-machine.hidden`.")
        return {
            "Input": target_controls(self.registry),
            "Comparison": {"estimators": which, **whose, **SPLIT, **SEED, **JOBS},
            "Conditions": MEASURED_AT,
        }

    def configure(self, call: Call, table: Table) -> list[Any]:
        self.stem(call, table)
        split_arguments(call)
        given = options_by_estimator(call)
        for estimator in [*call["estimators"], *given]:
            self.check_options(estimator, given.get(estimator, {}))
        return [Comparison.empty_columns()]

    def execute(self, call: Call, table: Table) -> list[Any]:
        chosen = {"estimators": call["estimators"], "options": options_by_estimator(call)}
        result = compare(**self.arguments(call, table) | split_arguments(call) | chosen)
        unranked = [f"{line.estimator} {line.note}" for line in result.ranking if not line.rank]
        call.warnings += result.notes + unranked
        call.variables["best_estimator"] = result.ranking[0].estimator
        return [result.columns(), view_of(result)]


class ModelValidator(_Study):
    """Trains and validates an estimator, or scores a fitted model, on your measurements.

    Selection and tuning happen inside each fold. To score a fitted model, add the model port:
    the estimator and the split then play no part, and molecules that the model was trained on
    are scored apart.
    """

    id, name, icon = "model-validator", "Property Model Validator", "validator"
    outputs = (
        Port("Rows", "The same rows and columns, with each prediction, residual and fold."),
        Port("Statistics", "Each statistic, on held-out rows and on training rows."),
        Port("Criteria", "The usual criteria for accepting a model, each with its verdict."),
    )
    view = Port("Report", "The validation, arranged by the five OECD principles.")

    def dialog(self) -> Dialog:
        permutations = Value(
            f"Shuffles for y-randomisation ({_USUAL} for automatic)",
            f"0 leaves the test out, and {_USUAL} takes up to 20, as the verdicts need.",
            _USUAL,
            minimum=_USUAL,
            maximum=MOST_PERMUTATIONS,
            advanced=True,
        )
        method = {
            "estimator": estimator_choice(self.registry),
            **SPLIT,
            "permutations": permutations,
        }
        return {
            "Input": target_controls(self.registry),
            "Validation": {**only_when(method, _TO_TRAIN), **_OPTIONS, **SEED, **JOBS},
            "Conditions": MEASURED_AT,
        }

    def configure(self, call: Call, table: Table, model: ModelSpec | None = None) -> list[Any]:
        stem = self.stem(call, table, model, call["estimator"])
        if not model:
            self.check_options(call["estimator"], options(call, {}))
            split_arguments(call)
        return [
            Appended(table, [Evaluation.empty_columns(stem, table.kinds)]),
            Evaluation.empty_statistics_columns(),
            Evaluation.empty_criteria_columns(),
        ]

    def execute(self, call: Call, table: Table, model: Model | None = None) -> list[Any]:
        arguments = self.arguments(call, table)
        arguments["options"] = options(call, {})
        if not model:
            shuffles = None if call["permutations"] == _USUAL else call["permutations"]
            arguments |= split_arguments(call)
            arguments |= {"estimator": call["estimator"], "permutations": shuffles}
        result = evaluate(**arguments, model=model)
        call.warnings += result.notes
        call.variables |= {n: float(v) for n, v in result.held_out.items() if math.isfinite(v)}
        return [
            Appended.whole(table, result.columns()),
            result.statistics_columns(),
            result.criteria_columns(),
            view_of(result),
        ]
