"""What every recipe shares: its command line, and putting a model where it ships."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge import Model
from molgauge.uncertainty import Examples
from molgauge_structures import BadStructure, Bools, Molecules, canonical_smiles

MODELS = Path(__file__).parents[1] / "molgauge_estimators" / "models"

LIQUID_SOURCES = (
    "CRC Handbook values through the chemicals package 1.5.2 (Caleb Bell, MIT); catalogue values "
    "from rich-iannone/chemdata (MIT); the NIST TRC ThermoML Archive."
)
CRITPROP_SOURCES = (
    "CritProp, by Biswas, Chung, Ramirez, Wu and Green, J. Chem. Inf. Model. 2023 (CC BY 4.0); "
    "the CRC Handbook, IUPAC critical reviews and the PSRK appendix through the chemicals package "
    "1.5.2 (Caleb Bell, MIT)."
)
POLYMER_SOURCES = (
    "polymerdatabase.com through matthart97/MatSciCuration_TBV; s-nanjo/Spacier (BSD-3); "
    "Article-HRIP/HRIP-article-SI (MIT); KanHatakeyama/RefractiveIndexGPT (MIT); "
    "RadonPy/RadonPy (BSD-3)."
)


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with reference/ and may_ship/")
    parser.add_argument("--jobs", type=int, help="processes to use; all cores by default")
    return parser.parse_args()


def rows_where(frame: pd.DataFrame, holds: Callable[[Molecules], Bools]) -> pd.DataFrame:
    """The rows whose `smiles` is a structure that meets a condition."""
    smiles = frame["smiles"].map(canonical_or_empty)
    return frame[smiles != ""][holds(Molecules([each for each in smiles if each]))]


def ship(model: Model, name: str, sources: str, public: pd.DataFrame | None = None) -> None:
    """Save a model with its credits, and with no measurement but those of `public`.

    `public` has a `smiles` column and one for each property that it holds, named by its stem.
    """
    evidence = {}
    for each in model.card.properties:
        known = model.evidence[each.name]
        measured = {}
        if public is not None and each.stem in public:
            rows = public.dropna(subset=each.stem)
            measured = dict(
                zip(map(canonical_or_empty, rows["smiles"]), rows[each.stem], strict=True)
            )
        evidence[each.name] = replace(known, examples=_only(known.examples, measured))
    card = replace(model.card, sources=sources, notes=())
    Model(card, model.parts, evidence).save(MODELS / f"{name}.molgauge")
    print(name, dict(card.scores))


def _only(examples: Examples, measured: dict[str, float]) -> Examples:
    first_rows = {smiles: row for row, smiles in reversed(list(enumerate(examples.smiles)))}
    kept = examples.take(np.array([r for s, r in first_rows.items() if s in measured], int))
    return replace(kept, measured=np.array([measured[smiles] for smiles in kept.smiles], float))


def canonical_or_empty(smiles: str) -> str:
    try:
        return canonical_smiles(smiles)
    except BadStructure:
        return ""
