"""The geometrical and charged-surface descriptors, all from one conformer."""

import math

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from molgauge_descriptors.charges import partial_charges
from molgauge_descriptors.conformer import with_conformers
from molgauge_descriptors.definition import family
from molgauge_descriptors.elements import MASS, VAN_DER_WAALS_RADIUS
from molgauge_descriptors.skeleton import Skeleton, skeletons
from molgauge_descriptors.surface import surface
from molgauge_structures import Floats

_PROBE_RADIUS = 1.4
_ROTATIONAL_CONSTANT = 16.8576  # h / (8 pi² c), in amu Å² / cm
_DONOR = Chem.MolFromSmarts("[#1;$(*[#7,#8])]")
_ACCEPTOR = Chem.MolFromSmarts("[#8,#16X2,#16X1,$([#7;!$([nX3]);!$([N+](=O)[O-])])]")

_DESCRIPTIONS = {
    "MomentOfInertiaB": "Middle principal moment of inertia, amu Å²",
    "MomentOfInertiaC": "Largest principal moment of inertia, amu Å²",
    "RotationalConstantB": "16.8576 / MomentOfInertiaB, 1/cm",
    "RotationalConstantC": "16.8576 / MomentOfInertiaC, 1/cm",
    "MolecularVolume": "Volume of the van der Waals spheres, Å³",
    "MolecularSurfaceArea": "Area of the van der Waals surface, Å²",
    "GravitationBonds": "Sum over bonds of m m / r², amu²/Å²",
    "TopographicElectronicPairs": "Sum over pairs of atoms of |q - q| / r², e/Å²",
    "TopographicElectronicBonds": "Sum over bonds of |q - q| / r², e/Å²",
    "TMSA": "Total solvent-accessible surface area, Å²",
    "FPSA3": "Sum of charge times area over positive atoms, over TMSA",
    "PNSA3": "Sum of charge times area over negative atoms, e Å²",
    "RNCS": "Area of the most negative atom over its share of the negative charge, Å²",
    "RPCS": "Area of the most positive atom over its share of the positive charge, Å²",
    "RNCS_product": "Area of the most negative atom times its share of the negative charge, Å²",
    "RPCS_product": "Area of the most positive atom times its share of the positive charge, Å²",
    "HASA1": "Area of the hydrogen-bond acceptors, Å²",
    "HASA1/TMSA^1/2": "HASA1 over the root of TMSA",
    "HASA2": "Sum over acceptors of |charge| times the root of area, e Å",
    "HASA2/TMSA^1/2": "HASA2 over the root of TMSA",
    "HDSA1": "Area of the hydrogens on N and O, Å²",
    "HDSA1/TMSA": "HDSA1 over TMSA",
    "HDCA2": "Sum over hydrogens on N and O of charge times the root of area / TMSA, e",
    "HDCA2/TMSA": "HDCA2 over TMSA",
}


def spatial_descriptors(mol: Chem.Mol, charges: Floats) -> dict[str, float]:
    """Of a molecule with hydrogens and a conformer. NaN charges spoil only what needs them."""
    positions = mol.GetConformer().GetPositions()
    elements = [atom.GetAtomicNum() for atom in mol.GetAtoms()]
    masses, radii = MASS[elements], VAN_DER_WAALS_RADIUS[elements]
    one, other = np.triu_indices(len(elements), 1)
    bonded = Chem.GetAdjacencyMatrix(mol)[one, other] > 0
    squares = ((positions[one] - positions[other]) ** 2).sum(axis=1)
    gradients = abs(charges[one] - charges[other]) / squares
    middle, largest = rdMolDescriptors.CalcPMI2(mol), rdMolDescriptors.CalcPMI3(mol)
    bare = surface(positions, radii)
    return {
        "MomentOfInertiaB": middle,
        "MomentOfInertiaC": largest,
        "RotationalConstantB": _ROTATIONAL_CONSTANT / middle if len(elements) > 1 else math.nan,
        "RotationalConstantC": _ROTATIONAL_CONSTANT / largest if len(elements) > 1 else math.nan,
        "MolecularVolume": bare.volume,
        "MolecularSurfaceArea": bare.areas.sum(),
        "GravitationBonds": (masses[one] * masses[other] / squares)[bonded].sum(),
        "TopographicElectronicPairs": gradients.sum(),
        "TopographicElectronicBonds": gradients[bonded].sum(),
        **charged_surface(mol, charges, surface(positions, radii + _PROBE_RADIUS).areas),
    }


def charged_surface(mol: Chem.Mol, charges: Floats, areas: Floats) -> dict[str, float]:
    """From the partial charge and the solvent-accessible area of each atom."""
    donors = [atom for (atom,) in mol.GetSubstructMatches(_DONOR)]
    acceptors = [atom for (atom,) in mol.GetSubstructMatches(_ACCEPTOR)]
    total, accepting, donating = (float(areas[atoms].sum()) for atoms in (..., acceptors, donors))
    hasa2 = float(abs(charges[acceptors]) @ np.sqrt(areas[acceptors]))
    hdca2 = float(charges[donors] @ np.sqrt(areas[donors] / total))
    positive, negative = np.maximum(charges, 0), np.maximum(-charges, 0)
    rpcs, rpcs_product = _relative_charged_surface(positive, areas)
    rncs, rncs_product = _relative_charged_surface(negative, areas)
    return {
        "TMSA": total,
        "FPSA3": float(positive @ areas / total),
        "PNSA3": -float(negative @ areas),
        "RNCS": rncs,
        "RPCS": rpcs,
        "RNCS_product": rncs_product,
        "RPCS_product": rpcs_product,
        "HASA1": accepting,
        "HASA1/TMSA^1/2": accepting / math.sqrt(total),
        "HASA2": hasa2,
        "HASA2/TMSA^1/2": hasa2 / math.sqrt(total),
        "HDSA1": donating,
        "HDSA1/TMSA": donating / total,
        "HDCA2": hdca2,
        "HDCA2/TMSA": hdca2 / total,
    }


def _relative_charged_surface(charges: Floats, areas: Floats) -> tuple[float, float]:
    """The area of the most charged atom over, and times, its share. Tied atoms are averaged."""
    largest = float(charges.max())
    if not largest > 0:
        return largest, largest  # 0 without charges, NaN if they are unknown
    area, share = areas[charges > largest - 1e-9].mean(), largest / charges.sum()
    return float(area / share), float(area * share)


def _row(mol: Chem.Mol | None, skeleton: Skeleton) -> list[float]:
    if mol is None:
        return [math.nan] * len(_DESCRIPTIONS)
    values = spatial_descriptors(mol, partial_charges(skeleton))
    return [values[name] for name in _DESCRIPTIONS]


DEFINITIONS = family(
    _DESCRIPTIONS,
    lambda batch: list(map(_row, with_conformers(batch), skeletons(batch), strict=True)),
)
