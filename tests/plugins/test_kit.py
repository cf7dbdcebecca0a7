"""Each check of the conformance kit fails for a plugin that breaks it."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from rdkit import Chem
from tests.plugins.toys import Sound, plugins

import molgauge
from molgauge.testing import Conformance, check_descriptor
from molgauge.testing.subject import Subject

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-plugin" / "molgauge_example.py"


class TestSound(Conformance):
    estimator = "sound"
    plugins = plugins(Sound)
    targets = ("molar_refraction",)  # which the kit's liquids lack


class DropsARow(Sound):
    def predict(self, molecules):
        return super().predict(molecules)[:-1]


class GivesNaN(Sound):
    def predict(self, molecules):
        return np.where(molecules.graphs.sizes > 1, super().predict(molecules), np.nan)


class RefusesAll(Sound):
    def predict(self, molecules):
        return [molgauge.Refusal("no")] * len(molecules)


class ExplainsMolecules(Sound):
    def contributions(self, molecules):
        return np.zeros((len(molecules), 1))


class Sorts(Sound):
    def predict(self, molecules):
        return np.sort(super().predict(molecules))


class SkipsRepeats(Sound):
    def predict(self, molecules):
        _, firsts = np.unique(molecules.smiles, return_index=True)
        values = np.full(len(molecules), 1.5)
        values[firsts] = super().predict(molecules)[firsts]
        return values


class CentresItsBatch(Sound):
    def predict(self, molecules):
        values = super().predict(molecules)
        return values - values.mean() + 1.4


class WarmsItsBatch(Sound):
    def predict_at(self, molecules, celsius):
        return self.predict(molecules) - 0.001 * (celsius.max() - 20)


class Kekulises(Sound):
    def predict(self, molecules):
        for mol in molecules:
            Chem.Kekulize(mol, clearAromaticFlags=True)
        return super().predict(molecules)


class ScalesInPlace(Sound):
    def fit(self, training):
        state = super().fit(training)
        training.molecules.molar_mass[:] /= 100
        return state


class KeepsAnObject(Sound):
    def fit(self, training):
        return super().fit(training) | {"polynomial": np.polynomial.Polynomial([1])}


class NeedsItsTuple(Sound):
    def fit(self, training):
        return super().fit(training) | {"shape": (1, 2)}

    def predict(self, molecules):
        return super().predict(molecules) + 0.1 * (self.state["shape"] == (1, 2))


class IgnoresTheSeed(Sound):
    def fit(self, training):
        return {"line": super().fit(training)["line"] + np.array([0, next(self.luck)])}

    luck = iter(np.linspace(0, 0.1, 50))


class KeepsItsStateInTheClass(Sound):
    shift = 0

    def fit(self, training):
        KeepsItsStateInTheClass.shift = 0.1
        return super().fit(training)

    def predict(self, molecules):
        return super().predict(molecules) + self.shift


class CountsItsWorkers(Sound):
    def fit(self, training):
        return {"line": super().fit(training)["line"] * (1 + training.workers.count / 100)}


class FitsByProcess(Sound):
    def fit(self, training):
        is_worker = multiprocessing.parent_process() is not None
        return {"line": super().fit(training)["line"] + np.array([0, is_worker / 10])}


FAULTS = [
    (DropsARow, "every_molecule_gets_a_number_or_a_refusal", "it returned 15 values, not 16"),
    (GivesNaN, "every_molecule_gets_a_number_or_a_refusal", r"NaN or infinity for \['C'\]"),
    (RefusesAll, "every_molecule_gets_a_number_or_a_refusal", "too few answers"),
    (ExplainsMolecules, "every_molecule_gets_a_number_or_a_refusal", "contributions"),
    (Sorts, "answers_follow_their_rows", "in another order"),
    (SkipsRepeats, "spellings_and_mirror_images_agree", "twin"),
    (CentresItsBatch, "other_rows_change_no_answer", "in a small batch"),
    (WarmsItsBatch, "other_rows_change_no_answer", "beside a warmer row"),
    (Kekulises, "the_shared_molecules_are_left_unchanged", "predict changed molecules.mols"),
    (ScalesInPlace, "the_shared_molecules_are_left_unchanged", "fit changed molecules.molar_mass"),
    (KeepsAnObject, "a_saved_model_answers_the_same", "cannot be saved"),
    (NeedsItsTuple, "a_saved_model_answers_the_same", "after saving"),
    (IgnoresTheSeed, "a_seed_repeats_the_model", "after a second fit"),
    (KeepsItsStateInTheClass, "worker_processes_answer_the_same", "different in a worker"),
    (CountsItsWorkers, "worker_processes_answer_the_same", "if workers help"),
    (FitsByProcess, "worker_processes_answer_the_same", "if fitted in a worker"),
]


@pytest.mark.parametrize(("faulty", "check", "message"), FAULTS)
def test_a_fault_fails_its_check(faulty, check, message):
    subject = Subject("sound", molgauge.Registry(plugins(faulty)), {}, None, (), ())
    with pytest.raises((pytest.fail.Exception, ValueError), match=message):
        getattr(Conformance(), f"test_{check}")(subject)


def test_every_check_has_a_fault_that_fails_it():
    checks = {name for name in vars(Conformance) if name.startswith("test_")}
    assert checks == {f"test_{check}" for _, check, _ in FAULTS}


def test_a_descriptor_that_depends_on_its_batch_fails():
    relative = molgauge.Descriptor("m", "", lambda each: each.molar_mass / each.molar_mass.max())
    with pytest.raises(pytest.fail.Exception, match="alone"):
        check_descriptor("m", molgauge.Registry(plugins(descriptors=[relative]), installed=False))


def test_one_line_of_pytest_checks_the_example_plugin(install_plugin, tmp_path):
    install_plugin("molgauge_example", EXAMPLE.read_text())
    command = [sys.executable, "-m", "pytest", "--pyargs", "molgauge.testing"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "10 passed" in run.stdout
