from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge

LIQUIDS = Path(__file__).parents[2] / "data" / "measured_liquids.csv"
MARKUP = [
    "<b id=x>A&B</b><script>window.ran=1</script>",
    '"><img id=x src=y onerror="window.ran=1">',
    "</td></tr></table><!-- {{ 7 * 7 }}",
]
HEADING = '"><i id=x>label'
N = 4  # the place of the refractive index among the page's columns


@pytest.fixture(scope="module")
def table():
    smiles = [*MARKUP, "C" * 450, *np.resize(pd.read_csv(LIQUIDS)["smiles"], 996)]
    return pd.DataFrame({"smiles": smiles, HEADING: np.resize(MARKUP, 1000), "id": range(1000)})


@pytest.fixture(scope="module")
def expected(table):
    return molgauge.predict(table, jobs=1)


@pytest.fixture(scope="module")
def page(browser, table, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    molgauge.report(molgauge.Predictor(["n", "bp"]).preview(table, jobs=1), path)
    page, events = browser.new_page(), []
    page.on(
        "request", lambda request: request.url.startswith("data:") or events.append(request.url)
    )
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    page.goto(path.as_uri())
    yield page
    assert events == [path.as_uri()]


def column(page, place):
    """The keys of the rows that can be seen."""
    return page.evaluate(
        """place => [...document.querySelectorAll("tbody tr")].filter(row => row.offsetHeight)
            .map(row => row.cells[place].dataset.key ?? row.cells[place].textContent)""",
        place,
    )


def test_every_row_is_there_and_text_stays_text(page, table):
    assert column(page, 2) == list(table[HEADING])
    assert [each.strip() for each in column(page, 1)[:3]] == MARKUP
    assert page.locator("th button").nth(2).inner_text() == HEADING
    assert (page.locator("#x").count(), page.evaluate("window.ran")) == (0, None)
    widths = page.evaluate("[...document.querySelectorAll('svg')].map(svg => svg.getBBox().width)")
    assert (len(widths), all(widths)) == (996, True)


def test_sorting_is_by_number_with_the_refused_rows_last(page, expected):
    values = expected["refractive_index_pred"].dropna().sort_values().to_numpy()
    for wanted in (values, values[::-1]):
        page.locator("th button").nth(N).click()
        keys = column(page, N)
        np.testing.assert_allclose(np.array(keys[: len(values)], float), wanted, atol=0.006)
        assert set(keys[len(values) :]) == {""}
    page.locator("th button").nth(3).click()
    assert column(page, 3) == list(map(str, range(1000)))


def test_filters_combine(page):
    filters, keys = page.locator("th input"), column(page, N)
    filters.nth(N).fill(">1.5")
    assert column(page, N) == [key for key in keys if key and float(key) > 1.5] != []
    filters.nth(N).fill("")
    filters.nth(3).fill("0..11")
    filters.nth(2).fill("A&b")
    assert column(page, 3) == ["0", "3", "6", "9"]
    page.select_option("#verdicts", "refused")
    assert column(page, 3)[0] == "0"
    assert "6" not in column(page, 3)
    assert "of 1,000 rows" in page.locator("#count").inner_text()


def test_a_long_run_is_cut_and_says_so():
    batches = [{"smiles": ["CCO"] * 1500, "id": range(start, start + 1500)} for start in (0, 1500)]
    preview = molgauge.Predictor().run(batches, jobs=1).preview()
    assert preview.cells["id"] == list(range(2000))
    assert "the first 2,000 of 3,000 rows" in molgauge.report(preview)


def test_no_rows_and_a_frame():
    assert "<tbody>" in molgauge.report(molgauge.Predictor().preview({"smiles": []}))
    with pytest.raises(TypeError, match=r"Predictor\(properties\)\.preview"):
        molgauge.report(molgauge.predict("CCO"))
