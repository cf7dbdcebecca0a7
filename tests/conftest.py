import os

import pytest

# The tests already run on every core, and threads only slow down matrices this small.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(autouse=True, scope="session")
def _compiled_kernels():
    """The tests repay loading numba many times over."""
    from molgauge_structures import stop_interpreting

    stop_interpreting()


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Makes a module's source an installed plugin, here and in the processes started from here."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    def install(name, source):
        (folder / f"{name}.py").write_text(source)
        metadata = folder / f"{name}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[molgauge]\n{name} = {name}\n")

    return install
