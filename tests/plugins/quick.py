"""Options under which each built-in estimator trains in a moment."""

FEW = {"descriptors": "Mp,Mi,nC,nO,nCH3,RelativeMolWt,Unsaturation,piPC02", "terms": 4}
SEARCH = {**FEW, "runs": 2, "generations": 3}

QUICK_OPTIONS = {
    "unrooted-graph-machine": {"width": 8, "rounds": 2, "epochs": 3, "networks": 2},
    "graph-machine": {"hidden": 3, "starts": 2, "keep": 2, "iterations": 5},
    "mlr": FEW,
    "rbf-network": {**FEW, "neurons": 8},
    "mlp": {**FEW, "hidden": 2, "epochs": 10, "decay": 0.1},
    "pls": SEARCH,
    "pls-consensus": {**SEARCH, "models": 2},
}
