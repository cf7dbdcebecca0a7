import pytest

from molgauge_estimators.names import opsin


@pytest.fixture
def without_opsin(monkeypatch):
    monkeypatch.setattr(opsin, "_jar", lambda: None)
