"""Which molecules a fitted model has met in training, as themselves or as a stereoisomer."""

from contextlib import suppress

import numpy as np
from rdkit import Chem
lazy from rdkit.Chem import rdEnumerateStereoisomers

from molgauge.models import Evidence
from molgauge.prediction import Predictor
from molgauge.validation.method import models_by_kind
from molgauge_structures import BadStructure, Bools, Molecules

_MOST_STEREOISOMERS = 64


def seen_by(predictor: Predictor, molecules: Molecules) -> Bools:
    seen = np.zeros(len(molecules), bool)
    for rows, model, evidence in models_by_kind(predictor, molecules):
        if model.card.trained:
            seen[rows] = _seen(evidence, molecules.take(rows))
    return seen


def _seen(evidence: Evidence, molecules: Molecules) -> Bools:
    graphs, domain, carried = molecules.graphs, evidence.domain, evidence.examples.smiles
    seen = domain.holds(molecules)
    if carried:
        seen |= np.isin(graphs.skeleton_key, Molecules(carried).graphs.skeleton_key)
    if len(set(carried)) == len(domain.keys):
        return seen
    # Of the molecules that it does not carry, a model keeps only hashes, with stereochemistry.
    is_familiar = domain.novelty(molecules).support[-1] > 0
    could_be = np.logical_and.reduceat(is_familiar, graphs.first_atom[:-1])
    for row in np.flatnonzero(could_be & ~seen):
        with suppress(BadStructure):
            seen[row] = domain.holds(_stereoisomers(molecules.smiles[row])).any()
    return seen


def _stereoisomers(smiles: str) -> Molecules:
    flat = Chem.MolFromSmiles(smiles)
    Chem.RemoveStereochemistry(flat)
    options = rdEnumerateStereoisomers.StereoEnumerationOptions()
    options.maxIsomers = _MOST_STEREOISOMERS
    isomers = rdEnumerateStereoisomers.StereoisomerEnumerator(flat, options)
    return Molecules.parse(map(Chem.MolToSmiles, [flat, *isomers]))
