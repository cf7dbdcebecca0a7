"""How a consensus came about."""

from collections import Counter

import numpy as np

from molgauge.combining import Consensus
from molgauge.prediction.columns import Columns
from molgauge.reports.page import render
from molgauge_structures import Floats


def consensus_report(consensus: Consensus, columns: Columns) -> str:
    """Each model's part in the answers, from the columns that the consensus appended."""
    own = {name.removeprefix(f"{consensus.prefix}_"): cells for name, cells in columns.items()}
    values = [own[f"{label}_value"] for label in consensus.labels]
    shares = [own[f"{label}_share"] for label in consensus.labels]
    models = {
        "model": consensus.labels,
        "rows answered": [int(np.isfinite(each).sum()) for each in values],
        "rows with a share": [int((each > 0).sum()) for each in shares],
        "mean share": [_mean(each) for each in shares],
        "mean distance from the consensus": [_mean(np.abs(each - own["pred"])) for each in values],
    }
    return render("consensus", consensus=consensus, models=models, verdicts=Counter(own["domain"]))


def _mean(values: Floats) -> float:
    return float(np.nanmean(values)) if np.isfinite(values).any() else np.nan
