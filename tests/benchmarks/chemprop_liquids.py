"""chemprop with its default settings, on the liquids that score the graph machines.

Install it in an environment of its own, and give the path of its `chemprop` program.
"""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

TARGET = "refractive_index"


def train(program, rows, folder):
    """Trains on a table of `smiles` and `refractive_index`, and returns the model's file."""
    folder.mkdir(parents=True, exist_ok=True)
    rows[["smiles", TARGET]].to_csv(folder / "train.csv", index=False)
    # The test rows are kept apart already, so chemprop need only set aside its validation rows.
    settings = ["--split-sizes", "0.9", "0.1", "0", "--pytorch-seed", "0"]
    _run(program, "train", "-i", folder / "train.csv", "-o", folder, *settings)
    return folder / "model_0" / "best.pt"


def predict(program, model, smiles):
    with tempfile.TemporaryDirectory() as scratch:
        given, answers = Path(scratch, "given.csv"), Path(scratch, "answers.csv")
        pd.DataFrame({"smiles": smiles}).to_csv(given, index=False)
        _run(program, "predict", "-i", given, "--model-path", model, "-o", answers)
        return pd.read_csv(answers).iloc[:, -1].to_numpy()


def _run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)


def main(data, program, folder):
    liquids = pd.read_csv(data / "reference" / "liquids.csv")
    model = train(program, liquids[liquids["split"] == "train"], folder)
    print(f"training: {sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]):.0f} s of CPU")
    test = liquids[liquids["split"] == "test"]
    errors = (predict(program, model, test["smiles"]) - test[TARGET]).abs()
    for name, each in (("all", errors), ("confirmed", errors[test["confirmed"] == "yes"])):
        print(
            f"{name}: {len(each)} rows, MAE {each.mean():.4f}, RMSE {each.pow(2).mean() ** 0.5:.4f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("chemprop", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the trained model")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.data, given.chemprop, given.keep or Path(scratch))
