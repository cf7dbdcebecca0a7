"""The estimators on descriptors, by five-fold cross-validation of the whole fit."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from tests.benchmarks.estimators import held_out, rmse, trust

from molgauge import CONSENSUS_RULES, Molecules, Registry, Training
from molgauge.training import read_measurements
from molgauge_estimators.qspr import QSPR_ESTIMATORS
from molgauge_estimators.qspr.pruning import standardised
from molgauge_gm.perceptron import RULES
from molgauge_gm.radial_basis import OutputLayer, activations, grow
from recipes import mlp, mlr, pls, rbf_network
from recipes.shipping import rows_where

TABLE_4 = {
    "critical_temperature_K": "RelativeF,nAromaticBonds,RelativeRings,RelativeMolWt,Chi1,"
    "MomentOfInertiaB,HASA2/TMSA^1/2,HDCA2/TMSA,TopographicElectronicPairs,StructuralIC0",
    "critical_pressure_bar": "nCl,RelativeRings,MolecularVolume,MomentOfInertiaC,HASA1,"
    "HDSA1/TMSA,FPSA3,RNCS,RPCS,NHOHCount",
    "acentric_factor": "RelativeDoubleBonds,MolecularSurfaceArea,GravitationBonds,HDCA2,PNSA3,"
    "PolarityParameter,NHOHCount,TopographicElectronicBonds,StructuralIC0,Chi2v",
}
AGREEMENT = {"critical_temperature_K": 0.01, "critical_pressure_bar": 0.03, "acentric_factor": 0.05}


def report(label, data, estimator, options, calibrate=False):
    fold_of = Training(data.molecules, data.values, seed=1).folds(5)
    folds, start = [(fold_of != fold, fold_of == fold) for fold in range(5)], time.process_time()
    rows = held_out(data, folds, estimator, options, calibrate)
    errors = rows["error"].abs()
    print(
        f"{label:<28}{estimator:<14}{len(rows):5}/{len(data):<5} MAE {errors.mean():<9.3g}"
        f"RMSE {rmse(errors):<9.3g}AAD {(errors / rows['measured']).abs().mean():<7.1%}"
        f"{(time.process_time() - start) / 5:.2f} s a fold",
        trust(rows) if calibrate else "",
        flush=True,
    )


def like_the_paper(reference, public):
    """Compounds of C, H, N, O and halogens on whose three constants two sources agree."""

    def keyed(frame):
        rows = rows_where(frame.dropna(subset=list(AGREEMENT)), mlr.has_carbon)
        return rows.groupby(Molecules.parse(rows["smiles"]).smiles)[list(AGREEMENT)].first()

    one, other = keyed(reference).align(keyed(public), join="inner")
    agreed = ((one / other - 1).abs() <= pd.Series(AGREEMENT)).all(axis=1)
    return {smiles for smiles in one.index[agreed] if not set(smiles) & set("SsP")}


def tuned_on_the_reported_rows(data, descriptors, log):
    """The paper's protocol: a 70/30 split, and the network that does best on the 30 %."""
    matrix = Registry.installed().descriptors.matrix(data.molecules, descriptors.split(","))
    defined = np.isfinite(matrix).all(axis=1)
    standard, measured = standardised(matrix[defined]), data.values[defined, 0]
    response, results = np.log10(measured) if log else measured, []
    distances = cdist(standard, standard)
    for seed in range(10):
        train = np.random.default_rng(seed).random(len(measured)) < 0.7
        least = np.inf
        for spread in (1, 2, 4, 8, 16):
            outputs = activations(distances[:, train], spread)
            outputs = outputs[:, grow(outputs[train], response[train], int(0.3 * len(measured)))]
            layer = OutputLayer.fit(outputs[train], response[train], 1e-8)
            predicted = layer.predictions(outputs[~train])
            errors = (10 ** np.minimum(predicted, 9) if log else predicted).T - measured[~train]
            least = min(least, np.sqrt((errors**2).mean(axis=1)).min())
        results.append(least)
    print(f"{'  tuned on those rows':<42}RMSE {min(results):.3g} to {max(results):.3g}, ", end="")
    print(f"median {np.median(results):.3g}, over ten splits")


def critical(folder):
    reference, public = mlr.critical_tables(folder)
    agreed = like_the_paper(reference, public)
    rows = rows_where(reference.dropna(subset=list(TABLE_4), how="all"), mlr.has_carbon)
    everything = read_measurements(rows, list(TABLE_4))
    Registry.installed().descriptors.matrix(everything.molecules, ["fast", "3d"])
    for target, stem in zip(everything.properties, TABLE_4, strict=True):
        print(target.name)
        data, shipped = everything.of(target.name), mlr.OPTIONS[stem]
        report("as shipped", data, "mlr", shipped, calibrate=True)
        report("as shipped", data, "rbf-network", rbf_network.OPTIONS[stem], calibrate=True)
        report("on the equation's terms", data, "rbf-network", shipped)
        report("paper's screening", data, "mlr", shipped | {"least_r2": 0.1})
        few = data.take(np.array([smiles in agreed for smiles in data.molecules.smiles]))
        published = shipped | {"descriptors": TABLE_4[stem]}
        for label, subset in (("paper's descriptors", data), ("the same, agreed rows", few)):
            for estimator in ("mlr", "rbf-network"):
                report(label, subset, estimator, published)
        tuned_on_the_reported_rows(few, TABLE_4[stem], shipped.get("log"))


def carbonyls(folder):
    every = mlp.family(mlr.critical_tables(folder)[0])
    data = read_measurements(mlp.at_one_atmosphere(every), mlp.TARGET)
    linear = {"descriptors": "carbonyl"}
    report("linear", data, "mlr", linear)
    report("as shipped", data, "mlp", mlp.OPTIONS, calibrate=True)
    report("3 to 8 neurons", data, "mlp", mlp.OPTIONS | {"hidden": "3,4,5,6,7,8", "starts": 1})
    for rule in RULES:
        report(rule, data, "mlp", linear | {"hidden": 6, "decay": 0, "rule": rule})
    for estimator, options in (("mlr", linear), ("mlp", mlp.OPTIONS)):
        report("with the doubtful rows", read_measurements(every, mlp.TARGET), estimator, options)
    inputs = Registry.installed().descriptors.matrix(data.molecules, ["carbonyl"])
    alike = pd.Series(data.values[:, 0]).groupby(list(inputs.T))
    squares = ((data.values[:, 0] - alike.transform("mean")) ** 2).sum()
    scatter = np.sqrt(squares / (len(data) - alike.ngroups))
    print(f"isomers with the same three inputs scatter by {scatter:.1f} K")


def polymers(folder):
    frame = pd.read_csv(folder / "reference" / "polymers.csv")
    data = read_measurements(frame, "refractive_index")
    for estimator, options in pls.OPTIONS.items():
        report("as shipped", data, estimator, options, calibrate=True)
    for number in range(2, 5):
        report(f"model {number}", data, "pls", {"published": number, "log": True})
    for rule in CONSENSUS_RULES:
        report(rule, data, "pls-consensus", pls.OPTIONS["pls-consensus"] | {"rule": rule})
    for estimator in pls.OPTIONS:
        report("genetic selection", data, estimator, {"log": True})
    low = data.take(data.values[:, 0] <= 1.71)
    report("n up to 1.71", low, "pls-consensus", pls.OPTIONS["pls-consensus"])


def liquids(folder):
    frame = pd.read_csv(folder / "reference" / "liquids.csv").query("split == 'train'")
    data = read_measurements(frame, "refractive_index")
    report("as shipped", data, "mlr", mlr.OPTIONS["refractive_index"], calibrate=True)
    graphs, theirs = data.molecules.graphs, {"descriptors": mlr.REDMOND_THOMPSON}
    plain = np.bincount(graphs.molecule, ~np.isin(graphs.element, [6, 8])) == 0
    report("Redmond and Thompson's", data, "mlr", theirs)
    report("the same, C, H and O only", data.take(plain), "mlr", theirs)
    few = read_measurements(frame.sample(500, random_state=0), "refractive_index")
    Registry.installed().descriptors.matrix(few.molecules, ["fast"])
    for estimator in QSPR_ESTIMATORS:
        report("defaults, 500 rows", few, estimator.id, {})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (critical, carbonyls, polymers, liquids)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts, action="append")
    given = parser.parse_args()
    for name in given.only or parts:
        print(f"\n{name}")
        parts[name](given.data)
