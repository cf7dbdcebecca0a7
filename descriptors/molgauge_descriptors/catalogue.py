"""Every descriptor by name, and the groups in which they are asked for."""

import re

from molgauge_descriptors import (
    bond_indices,
    carbonyl,
    charges,
    constitution,
    excess_refraction,
    rdkit_pool,
    spatial,
    topological,
)

_FLAT = [
    *bond_indices.DEFINITIONS,
    *constitution.DEFINITIONS,
    *topological.DEFINITIONS,
    *excess_refraction.DEFINITIONS,
    *charges.DEFINITIONS,
    *carbonyl.DEFINITIONS,
    rdkit_pool.POLARIZABILITY,
    *rdkit_pool.DEFINITIONS,
]
DEFINITIONS = [*_FLAT, *spatial.DEFINITIONS]

# Slow, overflowing, mostly undefined, or a measure of how fully the structure was written.
_NOT_FAST = re.compile(r"qed|(Avg)?Ipc|BCUT2D_.*|FpDensity.*|Carbonyl_.*|NumUnspecified.*")

GROUPS = {
    "polymer": [
        *("Mi", "Mp", "MLFER_E", "B01[O-Si]", "B01[C-F]", "F01[C-F]", "SpPosA_D/Dt"),
        *("SpMaxA_D/Dt", "nCIC", "SpMax_EA(bo)", "TI1_L", "Eta_betaP_A", "piPC10"),
    ],
    "critical": [
        *("RelativeF", "nCl", "nAromaticBonds", "RelativeRings", "RelativeMolWt"),
        *("RelativeDoubleBonds", "Chi1", "Chi2v", "StructuralIC0", "PolarityParameter"),
        *("NHOHCount", "MomentOfInertiaB", "MomentOfInertiaC", "MolecularVolume"),
        *("MolecularSurfaceArea", "GravitationBonds", "TopographicElectronicPairs"),
        *("TopographicElectronicBonds", "FPSA3", "PNSA3", "RNCS", "RPCS", "HASA1", "HDSA1/TMSA"),
        *("HASA2/TMSA^1/2", "HDCA2", "HDCA2/TMSA"),
    ],
    "critical-variants": [
        *("AverageStructuralIC0", "HDonorSites_CH", "RotationalConstantB", "RotationalConstantC"),
        *("RNCS_product", "RPCS_product", "TMSA", "HASA2", "HASA1/TMSA^1/2", "HDSA1"),
    ],
    "carbonyl": [each.name for each in carbonyl.DEFINITIONS],
    "rdkit": [each.name for each in rdkit_pool.DEFINITIONS],
    "2d": [each.name for each in _FLAT],
    "3d": [each.name for each in spatial.DEFINITIONS],
    "fast": [each.name for each in _FLAT if not _NOT_FAST.fullmatch(each.name)],
}
