from pathlib import Path

import pandas as pd
import pytest

import molgauge

LIQUIDS = Path(__file__).parents[2] / "data" / "measured_liquids.csv"
NAME = "<b id=x>A&B</b><script>window.ran=1</script>"
TARGET = "n $_$ <i id=x> {{ 7 * 7 }}"
PRINCIPLES = ["endpoint", "algorithm", "domain", "Goodness of fit", "mechanistic"]


@pytest.fixture(scope="module")
def results():
    table = pd.read_csv(LIQUIDS)[:80].rename(columns={"refractive_index": TARGET}).assign(name=NAME)
    table.loc[4, TARGET] *= 10
    options = {"descriptors": "polymer", "runs": 1, "generations": 3, "components": 2}
    common = {"estimator": "pls", "options": options, "jobs": 1}
    sound = table.drop(index=4)
    evaluation = molgauge.evaluate(sound, TARGET, split="random", permutations=3, **common)
    return {
        "evaluation": evaluation,
        "model": evaluation.model,
        "audit": molgauge.audit(table, TARGET, model=evaluation.model, jobs=1),
        "comparison": molgauge.compare(
            sound, TARGET, estimators=["pls", "joback"], options={"pls": options}, folds=2, jobs=1
        ),
    }


@pytest.fixture(scope="module")
def pages(results):
    return {name: molgauge.report(result) for name, result in results.items()}


@pytest.mark.parametrize("name", ["evaluation", "model", "audit", "comparison"])
def test_in_a_browser(browser, pages, name, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(pages[name], "utf-8")
    page, requests, messages = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert not messages
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 2
    assert all(widths)
    assert page.locator("script, #x").count() == 0
    assert "<i id=x> {{ 7 * 7 }}" in page.locator("h1").inner_text()
    if name in ("evaluation", "audit"):
        assert NAME in page.locator(".card").first.inner_text()
    page.set_viewport_size({"width": 420, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    page.close()


def test_a_validation_report_has_every_part(pages, results):
    page, result = pages["evaluation"], results["evaluation"]
    sections = page.split("<h2>")[1:]
    for principle, section in zip(PRINCIPLES, sections, strict=True):
        assert principle in section.partition("</h2>")[0]
    for caption in ("Parity plot", "Residuals", "Williams plot.", "The y-rand", "VIP", "loadings"):
        assert f"<figcaption>{caption}" in page
    assert sections[3].count('class="badge') == len(result.criteria)
    assert f"<b>{result.held_out['RMSE']:#.3g}</b>root mean square" in page


def test_a_model_with_nothing_held_out_claims_nothing(tmp_path):
    result = molgauge.evaluate(pd.read_csv(LIQUIDS)[:20], "refractive_index", jobs=1)
    page = molgauge.report(result, tmp_path / "report.html")
    assert "No row is new to the model" in page
    assert "badge pass" not in page.partition("</style>")[2]
    assert "Each atom's share" in page
    assert (tmp_path / "report.html").read_text("utf-8") == page
