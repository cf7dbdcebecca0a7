"""The shipped recipe for ionic liquids, on held-out salts and on salts of held-out ions."""

import zlib

import pandas as pd
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

from molgauge import ZERO_CELSIUS
from recipes.shipping import arguments, canonical_or_empty
from recipes.unrooted_ionic_liquids import SODIUM_D, salt_model
from recipes.unrooted_rows import Data, skeletons

FILES = "ionic_liquids", "ionic_liquids_by_temperature"


def read(data):
    """Both files whole, with the rows that molgauge refuses."""
    for name in FILES:
        rows = pd.read_csv(data.folder / "reference" / f"{name}.csv")
        canonical = {each: canonical_or_empty(each) for each in rows["smiles"].unique()}
        celsius = rows.pop("temperature_K") - ZERO_CELSIUS
        yield rows.assign(celsius=celsius, canonical=rows["smiles"].map(canonical))


def held_out_ions(medians):
    """One in eight, by a checksum. The five commonest stay: one of them is in a quarter of all."""
    ions = medians["canonical"].str.split(".").map(set).explode()
    rarer = ions[ions != ""].value_counts().index[5:]
    return set(skeletons(each for each in rarer if zlib.crc32(each.encode()) % 8 == 0))


def has_any(rows, ions):
    salts = [each for each in rows["canonical"].unique() if each]
    return rows["canonical"].isin([s for s in salts if ions & set(skeletons(s.split(".")))])


def report(title, data, medians, points, jobs):
    hidden = set(medians["canonical"]) | set(points["canonical"])
    model = salt_model(data.without(hidden - {""}), jobs)
    refused = (medians["canonical"] == "").sum()
    print(f"\n{title}: {refused} of {len(medians)} are metal salts or radicals")
    scores = scored(medians.query("canonical != ''"), model, temperature="celsius")
    show("The others, at 25 °C", summary(scores))
    show("By verdict", by_verdict(scores))
    points = points.query(SODIUM_D).query("canonical != ''").drop(columns="wavelength_nm")
    scores = scored(points, model, temperature="celsius")
    show("Against temperature", summary(scores))
    show("From 60 °C up", summary(scores.query("celsius >= 60")))


def by_salt(data, jobs):
    report("Test salts", data, *(each.query("split == 'test'") for each in read(data)), jobs)


def by_ion(data, jobs):
    tables = list(read(data))
    ions = held_out_ions(tables[0])
    report(f"{len(ions)} ions held out", data, *(t[has_any(t, ions)] for t in tables), jobs)


if __name__ == "__main__":
    given = arguments(__doc__)
    by_salt(Data(given.data), given.jobs)
    by_ion(Data(given.data), given.jobs)
