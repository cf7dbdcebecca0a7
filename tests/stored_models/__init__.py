"""Model files of every format version and estimator, with what they predicted when made."""

from pathlib import Path

import molgauge
from molgauge.models import FORMAT_VERSION

FOLDER = Path(__file__).parent
CURRENT = FOLDER / f"format-{FORMAT_VERSION}"
STRUCTURES = ["CCCCCCC(=O)O", "CCCCCC(C)=O", "Cc1ccccc1", "C/C=C/CC", "CCCCCBr", "CCOCC", "C[SiH3]"]


def predictions(path):
    frame = molgauge.predict(STRUCTURES, "all", path, jobs=1)
    return frame.filter(regex="^smiles$|_(pred|low|high|domain)$")
