from math import pi, sqrt

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import AllChem, rdFreeSASA, rdMolTransforms

from molgauge_descriptors import GROUPS
from molgauge_descriptors.conformer import with_conformers
from molgauge_descriptors.spatial import charged_surface, spatial_descriptors
from molgauge_descriptors.surface import surface


def test_two_spheres_have_the_exact_area_and_volume():
    radius, apart = 1.5, 2.0
    cap = radius - apart / 2
    found = surface(np.array([[0, 0, 0], [1.2, 1.6, 0]]), np.full(2, radius))
    assert found.areas == pytest.approx([2 * pi * radius * (2 * radius - cap)] * 2, rel=0.005)
    lost = pi * cap**2 * (3 * radius - cap) / 3
    assert found.volume == pytest.approx(2 * (4 / 3 * pi * radius**3 - lost), rel=0.005)


@pytest.mark.parametrize("smiles", ["CCO", "Clc1ccccc1", "CCCCCC(=O)O"])
def test_areas_and_volume_agree_with_rdkit(table, smiles):
    [mol] = with_conformers([Chem.MolFromSmiles(smiles)])
    radii = [Chem.GetPeriodicTable().GetRvdw(atom.GetAtomicNum()) for atom in mol.GetAtoms()]
    bare = rdFreeSASA.SASAOpts()
    bare.probeRadius = 0.0
    expected = [
        AllChem.ComputeMolVolume(mol, gridSpacing=0.1),
        rdFreeSASA.CalcSASA(mol, radii, opts=bare),
        rdFreeSASA.CalcSASA(mol, radii),
    ]
    found = table([smiles], ["MolecularVolume", "MolecularSurfaceArea", "TMSA"])[0]
    assert found == pytest.approx(expected, rel=0.01)


def test_sums_over_a_linear_molecule():
    mol = Chem.MolFromSmiles("O=C=O |(-2,0,0;0,0,0;2,0,0)|")
    found = spatial_descriptors(mol, np.array([-0.1, 0.3, -0.2]))
    assert found["GravitationBonds"] == pytest.approx(2 * 12.011 * 15.999 / 4)
    assert found["TopographicElectronicBonds"] == pytest.approx(0.9 / 4)
    assert found["TopographicElectronicPairs"] == pytest.approx(0.9 / 4 + 0.1 / 16)
    assert found["MomentOfInertiaB"] == pytest.approx(2 * 15.999 * 4)


def test_rotational_constants_of_benzene_are_near_the_measured_ones(table):
    found = table(["c1ccccc1"], ["RotationalConstantB", "RotationalConstantC"])[0]
    assert found == pytest.approx([0.1898, 0.0949], rel=0.02)


def test_charged_surface_by_hand():
    hydrogen_cyanate = Chem.AddHs(Chem.MolFromSmiles("N#CO"))
    charges, areas = np.array([-0.1, 0.15, -0.3, 0.25]), np.array([49.0, 10, 25, 16])
    assert charged_surface(hydrogen_cyanate, charges, areas) == pytest.approx(
        {
            "TMSA": 100,
            "FPSA3": (1.5 + 4) / 100,
            "PNSA3": -4.9 - 7.5,
            "RNCS": 25 / 0.75,
            "RPCS": 16 / 0.625,
            "RNCS_product": 25 * 0.75,
            "RPCS_product": 16 * 0.625,
            "HASA1": 74,
            "HASA1/TMSA^1/2": 7.4,
            "HASA2": 0.7 + 1.5,
            "HASA2/TMSA^1/2": 0.22,
            "HDSA1": 16,
            "HDSA1/TMSA": 0.16,
            "HDCA2": 0.25 * sqrt(0.16),
            "HDCA2/TMSA": 0.001,
        }
    )


def test_pyrrole_nitrogen_accepts_nothing_but_pyridines_does(value):
    assert value("HASA1", "c1cc[nH]c1") == 0
    assert value("HASA1", "c1ccncc1") > 10


def test_a_chain_is_stretched_out():
    [mol] = with_conformers([Chem.MolFromSmiles("C" * 12)])
    conformer = mol.GetConformer()
    torsions = [rdMolTransforms.GetDihedralDeg(conformer, *range(i, i + 4)) for i in range(9)]
    assert np.abs(torsions) == pytest.approx(180, abs=2)


def test_double_bond_geometry_is_kept(value):
    assert value("MomentOfInertiaB", "Cl/C=C/Cl") > 1.4 * value("MomentOfInertiaB", r"Cl/C=C\Cl")


@pytest.mark.parametrize("smiles", ["C", "ClCl", "C12C3C4C5C1C1C6C2C2C3C3C4C4C5C1C1C6C2C3C41"])
def test_molecules_without_donors_charges_or_chains_have_every_value(table, smiles):
    assert np.isfinite(table([smiles], GROUPS["critical"])).all()
