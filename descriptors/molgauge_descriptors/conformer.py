"""One reproducible conformer of a molecule, found within fixed limits of work."""

from collections.abc import Iterable, Iterator
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers, rdMolTransforms

MAX_ATOMS = 200
"""Hydrogens included. Embedding takes a time that grows with the cube of their number."""
MAX_RINGS = 20

_SEED = 1
_ATTEMPTS = 10
_MAX_STEPS = 2000
_ROTATABLE = Chem.MolFromSmarts("[!D1;!$(*#*)]-&!@[!D1;!$(*#*)]")

type _Job = tuple[Chem.Mol, Chem.Mol, Any]
"""A molecule, a copy with the conformers to start from, and the force field that relaxes them."""


def with_conformers(molecules: Iterable[Chem.Mol]) -> Iterator[Chem.Mol | None]:
    """Copies with hydrogens and one conformer at a minimum of MMFF94, or failing that of UFF.

    Two starts are relaxed and the lower is kept: an ETKDG embedding, and the same with its
    chains stretched out, so that the members of a homologous series have like shapes.
    """
    # Relaxing takes twice as long as the rest, so two threads keep up with this one.
    # The rest must stay here: RDKit swaps the handler of Ctrl-C whenever it matches a pattern.
    with ThreadPoolExecutor(2) as threads:
        yield from threads.map(_relaxed, map(_starts, molecules), buffersize=16)


def _starts(heavy: Chem.Mol) -> _Job | None:
    mol = Chem.AddHs(heavy)
    if mol.GetNumAtoms() > MAX_ATOMS or mol.GetNumBonds() - mol.GetNumAtoms() + 1 > MAX_RINGS:
        return None
    if len(Chem.GetMolFrags(heavy)) > 1:
        return None  # the ions of a salt have no one place beside each other
    with rdBase.BlockLogs():
        # MMFF rewrites the aromaticity of the molecule that it is given.
        has_mmff = rdForceFieldHelpers.MMFFHasAllMoleculeParams(Chem.Mol(mol))
        if not has_mmff and not rdForceFieldHelpers.UFFHasAllMoleculeParams(mol):
            return None
        starts = Chem.Mol(mol)
        try:
            if not _embed(starts):
                return None
            _add_stretched(starts)
            if not has_mmff:
                return mol, starts, rdForceFieldHelpers.UFFGetMoleculeForceField(starts)
            types = rdForceFieldHelpers.MMFFGetMoleculeProperties(starts)
            return mol, starts, rdForceFieldHelpers.MMFFGetMoleculeForceField(starts, types)
        except RuntimeError, ValueError:  # a geometry that RDKit cannot set up
            return None


def _relaxed(job: _Job | None) -> Chem.Mol | None:
    if job is None:
        return None
    mol, starts, field = job
    try:
        results = rdForceFieldHelpers.OptimizeMoleculeConfs(starts, field, maxIters=_MAX_STEPS)
    except RuntimeError, ValueError:
        return None
    minima = [(energy, start) for start, (failed, energy) in enumerate(results) if not failed]
    if not minima:
        return None
    mol.AddConformer(starts.GetConformer(min(minima)[1]), assignId=True)
    return mol


def _embed(mol: Chem.Mol) -> bool:
    # Long chains embed best from random coordinates, and cages from eigenvectors.
    for from_random in (True, False):
        settings = rdDistGeom.ETKDGv3()  # afresh, as embedding changes them
        settings.randomSeed, settings.maxIterations = _SEED, _ATTEMPTS
        settings.useRandomCoords = from_random
        if rdDistGeom.EmbedMolecule(mol, settings) >= 0:
            return True
    return False


def _add_stretched(mol: Chem.Mol) -> None:
    """Add a conformer in which the longest branches on each rotatable bond are anti."""
    bonds = mol.GetSubstructMatches(_ROTATABLE)
    if not bonds:
        return
    distances = Chem.GetDistanceMatrix(mol)

    def longest_branch(atom: int, across: int) -> int:
        tip = np.argmax(distances[atom] * (distances[atom] < distances[across]))
        return int(np.argmax((distances[atom] == 1) & (distances[tip] < distances[tip, atom])))

    stretched = Chem.Conformer(mol.GetConformer())
    for one, other in bonds:
        before, after = longest_branch(one, other), longest_branch(other, one)
        rdMolTransforms.SetDihedralDeg(stretched, before, one, other, after, 180.0)
    mol.AddConformer(stretched, assignId=True)
