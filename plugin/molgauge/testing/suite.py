"""The checks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pytest

from molgauge.contract import Explainable, MolgaugeError, TemperatureAware
from molgauge.models import Model, load_model
from molgauge.prediction import normalised, predict_safely
from molgauge.registry import Registry
from molgauge.testing.comparing import TOLERANCE, contents, require_same, require_unchanged
from molgauge.testing.elsewhere import Elsewhere
from molgauge.testing.probes import SPELLINGS
from molgauge.testing.subject import Subject
from molgauge_structures import Molecules


class Conformance:
    """Derive a class whose name starts with `Test`, and name the `estimator`."""

    estimator: ClassVar[str]
    options: ClassVar[Mapping[str, Any]] = {}
    """For training; small values make the tests quick."""
    data: ClassVar[Any] = None
    """A table or a file to train on, if the kit's liquids do not suit."""
    targets: ClassVar[Sequence[str]] = ()
    """Its columns. By default the first property in `predicts`, or the refractive index."""
    structures: ClassVar[Sequence[str]] = ()
    """Further ones to ask about, for an estimator that refuses most."""
    plugins: ClassVar[Mapping[str, object]] = {}
    """Plugins that are not installed, as `{name: module}`."""

    @pytest.fixture(scope="class")
    @classmethod
    def subject(cls) -> Subject:
        registry = Registry(cls.plugins) if cls.plugins else Registry.installed()
        return Subject(cls.estimator, registry, cls.options, cls.data, cls.targets, cls.structures)

    def test_every_molecule_gets_a_number_or_a_refusal(self, subject: Subject) -> None:
        for model in subject.models:
            for estimator, molecules in subject.instances(model):
                # Asked directly, since the host would hide a fault among the refusals.
                with np.errstate(all="ignore"):
                    answer = normalised(estimator.predict(molecules), len(molecules), estimator)
                for flag in answer.flags:
                    if flag.reason == f"{estimator.id} gave no number":
                        smiles = molecules.take(flag.rows).smiles
                        pytest.fail(f"NaN or infinity for {smiles}; refuse them with a reason")
                if np.isfinite(answer.values).any(axis=1).sum() < 2:
                    pytest.fail("too few answers to test; give `structures` that it can answer")
                if isinstance(estimator, Explainable):
                    shape = len(molecules.graphs.element), len(estimator.targets)
                    if (found := np.shape(estimator.contributions(molecules))) != shape:
                        pytest.fail(f"the contributions have the shape {found}, not {shape}")

    def test_answers_follow_their_rows(self, subject: Subject) -> None:
        order = np.random.default_rng(0).permutation(len(subject.probes))
        shuffled = [subject.probes[row] for row in order]
        for model in subject.models:
            found = subject.ask(model, shuffled)
            require_same(found, subject.answers(model), shuffled, "in another order", order)

    def test_spellings_and_mirror_images_agree(self, subject: Subject) -> None:
        """The host spells them alike, so the estimator meets one molecule several times."""
        rows = [row for row, each in enumerate(subject.spellings) for _ in each]
        spellings = [spelling for each in subject.spellings for spelling in each]
        first_of = [rows.index(row) for row in rows]
        for model in subject.models:
            answers = subject.ask(model, spellings)
            require_same(answers, answers, spellings, "than for its twin", first_of)

    def test_other_rows_change_no_answer(self, subject: Subject) -> None:
        probes = subject.probes
        for model in subject.models:
            whole = subject.answers(model)
            answered = np.flatnonzero(whole.filter(like="_pred").notna().any(axis=1))
            for rows in (answered[:1], answered[-1:], np.arange(1, len(probes), 2)):
                some = [probes[row] for row in rows]
                require_same(subject.ask(model, some), whole, some, "in a small batch", rows)
            if issubclass(subject.kind, TemperatureAware):
                alike = subject.ask(model, probes, celsius=[25] * len(probes))
                mixed = subject.ask(model, [*probes, probes[0]], celsius=[25] * len(probes) + [30])
                require_same(mixed.iloc[:-1], alike, probes, "beside a warmer row")

    def test_the_shared_molecules_are_left_unchanged(self, subject: Subject) -> None:
        for model in subject.models:
            for estimator, molecules in subject.instances(model):
                before = contents(molecules)
                predict_safely(estimator, molecules)
                require_unchanged(before, molecules, "predict")
        if subject.is_trainable:
            measurements = subject.measurements()
            before = contents(measurements.molecules)
            subject.train(measurements)
            require_unchanged(before, measurements.molecules, "fit")

    def test_a_saved_model_answers_the_same(self, subject: Subject) -> None:
        for model in subject.models:
            try:
                loaded = load_model(model.to_bytes())
            except MolgaugeError as error:
                pytest.fail(f"the model cannot be saved: {error}")
            _require_same_model(subject, loaded, model, "after saving and loading")

    def test_a_seed_repeats_the_model(self, subject: Subject) -> None:
        if not subject.is_trainable:
            pytest.skip("it is not trained")
        _require_same_model(subject, subject.train(), subject.first_fit, "after a second fit")

    def test_worker_processes_answer_the_same(self, subject: Subject) -> None:
        workers, probes = Elsewhere(2), subject.probes
        for model in subject.models:
            answers = subject.ask(model, probes, jobs=workers)
            require_same(answers, subject.answers(model), probes, "in a worker")
        if subject.is_trainable:
            with_helpers = subject.train(workers=workers)
            _require_same_model(subject, with_helpers, subject.first_fit, "if workers help to fit")
            [elsewhere] = workers.map(replace(subject).train, [None], "Training")
            _require_same_model(subject, elsewhere, subject.first_fit, "if fitted in a worker")


def check_descriptor(name: str, registry: Registry | None = None) -> None:
    """It must take every probe, change none, and give what it gives for each of them alone."""
    descriptors = (registry or Registry.installed()).descriptors
    molecules = Molecules.parse(first for first, *_ in SPELLINGS)
    before = contents(molecules)
    together = descriptors.matrix(molecules, [name])[:, 0]
    require_unchanged(before, molecules, name)
    for value, (*_, last) in zip(together, SPELLINGS, strict=True):
        alone = descriptors.matrix(Molecules.parse([last]), [name])[0, 0]
        if not np.isclose(alone, value, TOLERANCE, equal_nan=True):
            pytest.fail(f"{name} of {last} is {alone} alone, and {value} for its twin in a batch")


def _require_same_model(subject: Subject, found: Model, expected: Model, when: str) -> None:
    require_same(subject.answers(found), subject.answers(expected), subject.probes, when)
