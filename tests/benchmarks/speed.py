"""Everything that a user calls, through each door, as whole processes from file to result.

The KNIME column needs KNIME_PYTHON_SRC and the `knime` extra.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv
from tests.benchmarks.candidates import candidates
from tests.benchmarks.timing import MOLGAUGE, run
from tests.nodes import java_side
from tests.nodes.runners import batches_of

import molgauge

DEFAULT, TARGET = "unrooted-graph-machine", "refractive_index"
NODE = """
import sys
from tests.nodes.java_side import JavaNode, TableFile
node, table = JavaNode({0!r}, sys.argv[1]), TableFile(sys.argv[1])
table.path = sys.argv[2]
node.choose(**{1!r})
node.configure(table)
node.execute(table)
"""
KIND_OF = {
    "zep": "acids",
    "mlp": "carbonyls",
    "pls": "repeat units",
    "pls-consensus": "repeat units",
}
MOST = {"acids": 100_000, "carbonyls": 100_000, "repeat units": 100_000}


class Task(NamedTuple):
    name: str
    kind: str
    call: str
    """Of a molgauge function, on FILE or SMILES."""
    command: str
    node: tuple[str, dict]
    sizes: tuple[int, ...] = (1, 1000)
    grows: bool = True
    """Whether to go on to the largest power of ten that fits the time allowed."""


def prediction(estimator, name, kind=None):
    kind = kind or KIND_OF.get(estimator, "small")
    names = list(molgauge.Registry.installed().properties) if name == "all" else [name]
    return Task(
        f"predict {name}, {estimator}",
        kind,
        f"predict(FILE, {name!r}, {estimator!r})",
        f"predict FILE -p {name} -m {estimator} -o OUT.csv",
        (f"predictor.{estimator}", {"properties": names}),
    )


def study(verb, node, rows, estimator=None):
    python, words = (
        (f", estimator={estimator!r}", f"--estimator {estimator}") if estimator else ("", "")
    )
    return Task(
        verb,
        "small",
        f"{verb}(FILE, {TARGET!r}{python})",
        f"{verb} FILE --target {TARGET} {words}",
        (node, {}),
        (rows,),
        grows=False,
    )


def tasks():
    for kind in ("small", "drug-sized"):
        yield prediction(DEFAULT, TARGET, kind)._replace(sizes=(1, 1000, 1_000_000), grows=False)
        yield prediction(DEFAULT, "all", kind)
        yield prediction("graph-machine", TARGET, kind)
        yield prediction("joback", "boiling_point", kind)
    yield prediction(DEFAULT, TARGET, "repeat units")
    for estimator in (
        "mlr",
        "pls",
        "pls-consensus",
        "zep",
        "geometrical-fragments",
        "group-additive",
    ):
        yield prediction(estimator, TARGET)
    yield from (prediction(each, "boiling_point") for each in ("mlp", "constantinou-gani"))
    yield from (prediction(each, "critical_temperature") for each in ("mlr", "rbf-network"))
    for group, kind in (("fast", "small"), ("fast", "drug-sized"), ("3d", "small")):
        command = f"describe FILE -d {group} -o OUT.csv"
        node = "descriptor-calculator", {"groups": [group]}
        yield Task(f"describe {group}", kind, f"describe(FILE, {group!r})", command, node)
    call, command = "report(molgauge.explain(SMILES))", "explain SMILES -o OUT.html"
    yield Task("explain", "drug-sized", call, command, ("explain", {}), (1,), grows=False)
    for name, estimator in molgauge.Registry.installed().estimators.items():
        if issubclass(estimator, molgauge.Trainable):
            call = f"train(FILE, {name!r}, {TARGET!r})"
            command = f"train FILE --estimator {name} --target {TARGET} -o OUT.molgauge"
            kind, node = KIND_OF.get(name, "small"), (f"learner.{name}", {})
            yield Task(f"train {name}", kind, call, command, node, (1000,), grows=False)
    yield study("evaluate", "model-validator", 200, DEFAULT)
    yield study("audit", "data-audit", 1000)
    yield study("compare", "estimator-comparison", 100)


def seconds(task, count, folder):
    """Through Python, the command line and KNIME."""
    columns = {"smiles": candidates(task.kind, count)}
    if not task.name.startswith(("predict", "describe", "explain")):  # model-labelled, for timing
        columns[TARGET] = molgauge.predict(columns["smiles"])[f"{TARGET}_pred"].to_numpy()
    file, first = folder / "in.csv", columns["smiles"][0]
    pyarrow.csv.write_csv(pa.table(columns), file)
    script = f"import molgauge; FILE, SMILES = {str(file)!r}, {first!r}; molgauge.{task.call}"
    places = {"FILE": str(file), "SMILES": first, "OUT": str(folder / "out")}
    words = [re.sub("|".join(places), lambda m: places[m[0]], w) for w in task.command.split()]
    doors = [(sys.executable, "-c", script), (*MOLGAUGE, *words)]
    if java_side.SOURCE:
        table = java_side.TableFile.of(batches_of(columns, 30_000), folder)
        doors.append((sys.executable, "-c", NODE.format(*task.node), folder, table.path))
    return [run(*door).seconds for door in doors]


def line(task, allowed, folder):
    times = {count: seconds(task, count, folder) for count in task.sizes}
    if task.grows:
        # The step from one row to a thousand includes loading the kernels, so this is cautious.
        each = max(min(times[1000]) - min(times[1]) - 0.5, 0.05) / 1000
        fitting = [n for n in (10**4, 10**5, 10**6) if n * each / 2 <= allowed]
        for count in [n for n in fitting if n <= MOST.get(task.kind, n)][-1:]:
            times[count] = seconds(task, count, folder)
    cells = {n: " / ".join(f"{s:.{int(s < 20)}f}" for s in each) for n, each in times.items()}
    other = "".join(f"{n:,}: {cell}" for n, cell in cells.items() if n not in (1, 1000))
    return f"| {task.name} | {task.kind} | {cells.get(1, '')} | {cells.get(1000, '')} | {other} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the tasks' names")
    parser.add_argument("--seconds", type=float, default=5, help="allowed for a large input")
    given = parser.parse_args()
    print("| Task | Molecules | 1 | 1,000 | Other sizes |\n|---|---|---|---|---|")
    for task in tasks():
        if re.search(given.only, f"{task.name} {task.kind}"):
            with tempfile.TemporaryDirectory() as scratch:
                print(line(task, given.seconds, Path(scratch)), flush=True)
