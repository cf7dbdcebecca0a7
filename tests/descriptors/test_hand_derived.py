from math import log, log2, nan, sqrt

import pytest

CASES = [
    ("ZEP", "C", 0),
    ("ZEP", "C=C", 2 * sqrt(24 / 8)),
    ("ZEP", "c1ccccc1", 6 * sqrt(2 * 36 / (1.5 * 9))),
    ("nAtoms", "CCO", 9),
    ("nH", "CCO", 6),
    ("nCl", "ClC(Cl)Br", 2),
    ("nCH3", "CC(C)=O", 2),
    ("nBonds", "C1CC1", 9),
    ("nTripleBonds", "N#CC#C", 2),
    ("nAromaticBonds", "c1ccccc1-c1ccccc1", 12),
    ("nCIC", "C12C3C4C1C1C2C3C41", 5),
    ("F01[C-F]", "FC(F)(F)S(=O)(=O)F", 3),
    ("B01[C-F]", "C[Si](C)(C)F", 0),
    ("B01[O-Si]", "CO[Si](C)(C)OC", 1),
    ("B01[O-Si]", "OC[Si](C)(C)C", 0),
    ("RelativeF", "CF", 1 / 5),
    ("RelativeRings", "c1ccccc1", 1 / 12),
    ("RelativeMolWt", "O", 18.015 / 3),
    ("RelativeDoubleBonds", "C=Cc1ccccc1", 1 / 16),
    ("RelativeDoubleBonds", "[Ar]", 0),
    ("Sp", "C", 1 + 4 * 0.67 / 1.76),
    ("Unsaturation", "CC#N", 2),
    ("Unsaturation", "c1ccncc1", 4),
    ("Unsaturation", "c1cc[nH]c1", 3),
    ("Unsaturation", "c1ccsc1", 3),
    ("Unsaturation", "Cn1ccccc1=O", 4),
    ("Unsaturation", "[O-][n+]1ccccc1", 4),
    ("Unsaturation", "O=[N+]([O-])c1ccccc1", 5),
    # Propene has six H and two kinds of carbon: one with four single bonds, two with a double.
    ("AverageStructuralIC0", "C=CC", -sum(n / 9 * log2(n / 9) for n in (6, 1, 2)) / log2(9)),
    ("StructuralIC0", "C", -sum(n * log2(n / 5) for n in (4, 1)) / log2(5)),
    ("StructuralIC0", "[Ar]", 0),
    ("Eta_betaP_A", "C=CCC=C", 2 / 5),
    ("Eta_betaP_A", "C=CC=C", 3 / 4),
    ("Eta_betaP_A", "C=C=C", 2 / 3),
    ("Eta_betaP_A", "C=Cc1ccccc1", 7.5 / 8),
    ("Eta_betaP_A", "CC#C", 2 / 3),
    ("Eta_betaP_A", "CC#N", 3 / 3),
    ("Eta_betaP_A", "COc1ccccc1", 6.5 / 8),
    ("Eta_betaP_A", "c1ccoc1", 4 / 5),
    ("Eta_betaP_A", "c1ccncc1", 6 / 6),
    ("Eta_betaP_A", "O=[N+]([O-])c1ccccc1", 9 / 9),
    ("piPC02", "c1ccccc1", log(1 + 6 * 1.5**2)),
    ("MLFER_E", "OCCO", 0.248 + 2 * 0.061 + 0.029 - 0.043),
    ("MLFER_E", "ClC(Cl)Cl", 0.248 + 0.089 + 3 * 0.023 - 3 * 0.017),
    ("PolarityParameter", "ClCl", 0),
    ("NHOHCount", "NCC(=O)O", 3),
    ("HDonorSites_CH", "NCC(=O)O", 5),
    ("HDonorSites_CH", "CCC#N", 2),
    ("Chi1", "CCC(=O)O", 1 / sqrt(2) + 1 / sqrt(6) + 2 / sqrt(3)),
    ("Chi2v", "CCCl", 1 / sqrt(2 * 7 / 9)),
    ("Carbonyl_P", "C=O", 1),
    ("Carbonyl_P", "CCCC=O", 1),
    ("Carbonyl_P", "CCCC(C)=O", 2),
    ("Carbonyl_P", "CC(C)(C)C(=O)CCCC", 3),
    ("Carbonyl_P", "CCC(C)C(=O)CCCCC", 4),
    ("Carbonyl_N", "CC(C)C(C)=O", 5),
    ("Carbonyl_Nm", "CC(C)C(C)=O", 3),
    ("Carbonyl_Nm", "C=O", 0),
    *(
        (name, smiles, nan)
        for name in ("Carbonyl_P", "Carbonyl_N", "Carbonyl_Nm")
        for smiles in ("CCO", "CC(=O)O", "COC=O", "CC(=O)C(C)=O", "O=C1CCCC1", "C=C=O")
    ),
]


@pytest.mark.parametrize(("name", "smiles", "expected"), CASES)
def test_value(value, name, smiles, expected):
    assert value(name, smiles) == pytest.approx(expected, nan_ok=True)


def test_polarizability_is_near_the_measured_one_of_benzene(value):
    assert value("Polarizability", "c1ccccc1") == pytest.approx(10.3, abs=0.3)
