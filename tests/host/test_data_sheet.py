from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge import DataSheet
from molgauge.cli import main


def curve_of(sheet, name, condition="temperature"):
    [curve] = [c for c in sheet.curves if (c.target.name, c.condition.name) == (name, condition)]
    return curve


@pytest.fixture(scope="module")
def toluene():
    return molgauge.data_sheet("toluene", unit=["kg/m³", "°C"])


def test_values_and_curves_are_those_of_predict(toluene):
    values = pd.DataFrame(DataSheet.values([toluene])).set_index("property")
    assert list(values.index) == [each.name for each in molgauge.Predictor("all").targets]
    curve = curve_of(toluene, "density")
    table = {"smiles": ["toluene"] * (len(curve.at) + 1), "T": [20, *curve.at]}
    expected = molgauge.predict(table, "density", temperature="T (°C)")["density_g_cm3_pred"]
    found = [values["pred"]["density"], *curve.prediction.values]
    np.testing.assert_allclose(found, 1000 * expected, rtol=1e-5)
    assert values["measured"]["boiling_point"] == pytest.approx(110.6, abs=0.1)


def test_the_curves_span_the_liquid_range(toluene):
    at = curve_of(toluene, "density").at
    assert at[0] < 0 < toluene.liquid_range.boiling < at[-1] <= toluene.liquid_range.critical


def test_measured_points_have_the_unit_and_a_source(toluene):
    points = curve_of(toluene, "density").measured
    assert [each.value for each in points if each.at == 20] == [pytest.approx(867, abs=1)]
    assert all(each.source for each in points)


def test_a_point_at_another_wavelength_is_not_on_the_curve():
    table = {"smiles": ["CCCCCCCCCC(F)Br"] * 2, "refractive_index": [1.44, 1.46]}
    table |= {"temperature": [30, 40], "wavelength": [589.3, 435.8]}
    known = molgauge.read_measurements(table, "refractive_index")
    plugin = SimpleNamespace(molgauge_measurements=molgauge.hookimpl(lambda: [known]))
    registry = molgauge.Registry({"own": plugin})
    sheet = molgauge.data_sheet(table["smiles"][0], "n", registry=registry)
    assert [each[:2] for each in curve_of(sheet, "refractive_index").measured] == [(30, 1.44)]


def test_a_blend_or_a_heavy_isotope_shows_no_points_of_another_substance():
    blend = molgauge.data_sheet("toluene + heptane", "density", fractions="0.6;0.4")
    assert not curve_of(blend, "density").measured
    assert "0.6;0.4 by mass" in molgauge.report(blend)
    heavy = molgauge.data_sheet("[2H]C(Cl)(Cl)Cl", "density")
    assert not curve_of(heavy, "density").measured
    assert heavy.molar_mass == pytest.approx(120.38, abs=0.01)


def test_a_refused_substance_has_its_reason_and_stays_text():
    sheets = [molgauge.data_sheet(each, "n") for each in ("<b>C(", None)]
    page = molgauge.report(sheets)
    assert page.count("Refused: ") == 2
    assert "&lt;b&gt;C(" in page
    assert [each.dtype for each in DataSheet.points(sheets).values()] == [
        each.dtype for each in DataSheet.points([]).values()
    ]


def test_the_command_writes_the_page_and_the_curves(tmp_path):
    page, curves = tmp_path / "sheet.html", tmp_path / "curves.csv"
    arguments = ["-p", "density", "-o", str(page), "--curves", str(curves)]
    assert CliRunner().invoke(main, ["data-sheet", "C(C", *arguments]).exit_code == 1
    assert not list(tmp_path.iterdir())
    assert CliRunner().invoke(main, ["data-sheet", "ethanol", *arguments]).exit_code == 0
    assert "density against temperature" in page.read_text()
    table = pd.read_csv(curves)
    assert table["pred"].dropna().is_monotonic_decreasing
    assert table["measured"].notna().equals(table["pred"].isna())


def test_the_index_falls_with_wavelength_through_its_measured_points(toluene):
    curve = curve_of(toluene, "refractive_index", "wavelength")
    assert (np.diff(curve.prediction.values) < 0).all()
    assert curve.measured
    for at, value, _ in (each for each in curve.measured if 400 <= each.at <= 1000):
        assert np.interp(at, curve.at, curve.prediction.values) == pytest.approx(value, abs=0.01)


def test_a_blend_of_gases_is_drawn_where_it_is_liquid():
    blend = molgauge.data_sheet("propane + butane", "density", fractions="0.5;0.5")
    assert curve_of(blend, "density").at[0] < -100
    assert np.isnan(blend.liquid_range).all()
