"""What the benchmarks of the unrooted graph machine share: errors and coverage, by verdict."""

import pandas as pd

import molgauge

VERDICTS = ["inside", "borderline", "outside"]


def scored(rows, model, **arguments):
    """A row for each measured value in `rows` of one of the model's properties."""
    answers = molgauge.predict(rows, model=model, column="smiles", jobs=1, **arguments)
    tables = [
        answers.assign(
            property=stem,
            measured=answers[stem],
            error=answers[f"{stem}_pred"] - answers[stem],
            covered=answers[stem].between(answers[f"{stem}_low"], answers[f"{stem}_high"]),
            half_width=(answers[f"{stem}_high"] - answers[f"{stem}_low"]) / 2,
            verdict=answers[f"{stem}_domain"],
        ).dropna(subset=stem)
        for stem in rows
        if f"{stem}_pred" in answers
    ]
    return pd.concat(tables, ignore_index=True)


def summary(scores, by="property"):
    def figures(rows):
        answered = rows.dropna(subset="error")
        percent = 100 * (answered["error"] / answered["measured"]).abs()
        return {
            "rows": len(rows),
            "answered": len(answered) / len(rows),
            "MAE": answered["error"].abs().mean(),
            "RMSE": answered["error"].pow(2).mean() ** 0.5,
            "mean %": percent.mean(),
            "median %": percent.median(),
            "coverage": answered["covered"].mean(),
            "of molecules": answered.groupby("smiles")["covered"].mean().mean(),
            "half-width": answered["half_width"].median(),
        }

    return pd.DataFrame({name: figures(rows) for name, rows in scores.groupby(by, observed=True)}).T


def by_verdict(scores):
    verdicts = scores["verdict"].where(scores["verdict"].isin(VERDICTS))
    return summary(scores, ["property", pd.Categorical(verdicts, VERDICTS)])


def show(title, table):
    print(f"\n{title}\n{table.to_string(float_format='{:.4g}'.format)}", flush=True)
