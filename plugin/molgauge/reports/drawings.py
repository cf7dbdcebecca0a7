"""Structures, drawn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import numpy as np
from rdkit import Chem
lazy from rdkit.Chem.Draw import rdMolDraw2D

from molgauge.reports.page import embedded
from molgauge_structures import Floats

MOST_CARDS = 8
_RAISES, _LOWERS = np.array([0.96, 0.55, 0.42]), np.array([0.42, 0.68, 0.93])
_MOST_LABELLED_ATOMS = 60
_LONGEST_DRAWN = 400


@dataclass(frozen=True)
class StructureCard:
    """A structure with a few figures under it."""

    smiles: str
    title: str
    facts: Mapping[str, Any]
    note: str = ""

    @property
    def source(self) -> str:
        return drawing(self.smiles)


def drawing(smiles: str, shares: Floats | None = None, size: tuple[int, int] = (240, 150)) -> str:
    """`shares`, one for each atom but a `*`, colour and label the atoms."""
    return embedded(_svg(smiles, shares, size))


def _svg(smiles: str, shares: Floats | None, size: tuple[int, int]) -> str:
    mol = Chem.MolFromSmiles(smiles)
    canvas = rdMolDraw2D.MolDraw2DSVG(*size)
    options = canvas.drawOptions()
    options.clearBackground = False
    options.fixedBondLength = size[1] / 5.5
    colours = {}
    if shares is not None:
        options.useBWAtomPalette()
        options.annotationFontScale = 0.55
        options.atomHighlightsAreCircles = True
        largest = np.abs(shares).max() or 1.0
        decimals = max(2 - int(np.floor(np.log10(largest))), 0)
        atoms = [atom for atom in mol.GetAtoms() if atom.GetAtomicNum()]
        for atom, share in zip(atoms, shares, strict=True):
            full = _RAISES if share > 0 else _LOWERS
            colours[atom.GetIdx()] = tuple((1 + (full - 1) * abs(share) / largest).tolist())
            if len(atoms) <= _MOST_LABELLED_ATOMS:
                atom.SetProp("atomNote", f"{share:+.{decimals}f}")
    rdMolDraw2D.PrepareAndDrawMolecule(
        canvas, mol, highlightAtoms=list(colours), highlightAtomColors=colours, highlightBonds=[]
    )
    canvas.FinishDrawing()
    return str(canvas.GetDrawingText())


def inline_drawing(structure: str, size: tuple[int, int] = (200, 100)) -> str:
    """An `<svg>` element of any `structure_used`; nothing if it is too large to make out.

    A browser loads a thousand SVG images slowly, since each is a document. So this one stands in
    the page itself, with its like strokes merged. It holds only RDKit's outlines, and no text.
    """
    if not 0 < len(structure) <= _LONGEST_DRAWN:
        return ""
    strokes: dict[tuple[str, str], list[str]] = {}
    for path in ElementTree.fromstring(_svg(structure.replace(" + ", "."), None, size)):
        look = path.get("style", "").replace("stroke-width:2.0px", "stroke-width:1.4px")
        strokes.setdefault((look, path.get("fill", "none")), []).append(path.get("d", ""))
    paths = (
        f'<path d="{" ".join(outlines)}" style="{look}" fill="{fill}"/>'
        for (look, fill), outlines in strokes.items()
    )
    return f'<svg viewBox="0 0 {size[0]} {size[1]}" aria-hidden="true">{"".join(paths)}</svg>'


def largest_first(values: Floats, most: int = MOST_CARDS) -> list[int]:
    """The positions of the largest magnitudes, without any NaN."""
    order = np.argsort(-np.abs(values), kind="stable")[:most]
    return [int(row) for row in order if not np.isnan(values[row])]
