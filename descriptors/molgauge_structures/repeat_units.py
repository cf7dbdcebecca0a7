"""One repeat unit for each polymer, wherever the chain was cut and however often it was written."""

import itertools
import re
from functools import lru_cache

from rdkit import Chem

from molgauge_structures.errors import BadStructure
from molgauge_structures.smiles import plain_smiles

MAX_WORK = 40_000
"""Atoms times the cuts that must be compared. Any unit of up to 200 atoms is within it."""

_STAR = Chem.MolFromSmarts("[#0]")


@lru_cache(maxsize=1024)
def canonical_repeat_unit(smiles: str) -> str:
    """From a canonical SMILES, the shortest repeat unit, cut where its SMILES comes first.

    Tacticity is dropped. Stored descriptor models depend on this choice of cut.
    """
    unit = _Unit(smiles.replace("@", ""))
    if unit.cuts[0] != 0:  # it was cut at a double bond, though it has a single one
        unit = _Unit(unit.cut_at(unit.cuts[0]))
    unit = unit.shortest()
    best = "~"
    for tried, (beginning, link) in enumerate(sorted((unit.beginning(at), at) for at in unit.cuts)):
        if beginning > best:
            break
        if tried * unit.mol.GetNumHeavyAtoms() > MAX_WORK:
            raise BadStructure("a repeat unit of this size and kind is past the limit of 200 atoms")
        best = min(best, smiles if link == 0 and unit.smiles == smiles else unit.cut_at(link))
    return best


def stars(mol: Chem.Mol) -> list[int]:
    return [atom for (atom,) in mol.GetSubstructMatches(_STAR)]


class _Unit:
    """A repeat unit with its links: the backbone's bonds outside rings, from one `*` on."""

    def __init__(self, smiles: str) -> None:
        self.smiles = smiles = re.sub(r"\[\d*\*\]", "*", smiles)
        self.mol = mol = plain_smiles(smiles) or Chem.MolFromSmiles(smiles)
        self.has_stereo = "/" in smiles or "\\" in smiles
        self.ends = stars(mol)
        _check_ends(mol, self.ends, smiles)
        path = Chem.GetShortestPath(mol, *self.ends)
        bonds = [mol.GetBondBetweenAtoms(*pair) for pair in itertools.pairwise(path)]
        single = [bond.GetBondType() == Chem.BondType.SINGLE for bond in bonds]
        self.backbone = path[1:-1]
        # Link k leads to the backbone's atom k. The bond to the last * is link 0 again.
        self.bonds = {
            at: bond.GetIdx() for at, bond in enumerate(bonds[:-1]) if not bond.IsInRing()
        }
        self.cuts = [link for link in self.bonds if single[link]] or list(self.bonds)
        self.is_predictable = single[self.cuts[0]] and not self.has_stereo
        atoms = [mol.GetAtomWithIdx(atom) for atom in self.backbone]
        self.ranks = [(atom.GetDegree(), atom.GetAtomicNum()) for atom in atoms]
        self.texts = [
            _text(atom, not (single[at] and single[at + 1])) for at, atom in enumerate(atoms)
        ]

    def shortest(self) -> _Unit:
        """The unit that this one repeats, or itself."""
        texts, links = self.texts, list(self.bonds)
        for period in self.cuts[1:]:
            if len(texts) % period or texts[period:] != texts[:-period]:
                continue
            cuts = range(period, len(texts), period)
            if not set(cuts) <= set(links):
                continue
            marked = self._fragmented(list(cuts))
            heads = [self.ends[0]] + [
                star
                for at, link in enumerate(cuts)
                for star in (self.mol.GetNumAtoms() + 2 * at + side for side in (0, 1))
                if marked.GetBondBetweenAtoms(star, self.backbone[link])
            ]
            for head in heads:
                marked.GetAtomWithIdx(head).SetIsotope(1)
            pieces = set(Chem.MolToSmiles(marked, canonical=False).split("."))
            if len({Chem.CanonSmiles(piece) for piece in pieces}) == 1:
                return _Unit(pieces.pop())
        return self

    def beginning(self, link: int) -> str:
        """A text that sorts no later than `cut_at(link)`, and spares most cuts the writing.

        RDKit begins at the `*` whose neighbour has fewer bonds, or else is the lighter element.
        """
        if not self.is_predictable:
            return ""
        forward = self.texts[link:] + self.texts[:link]
        ahead, behind = self.ranks[link], self.ranks[link - 1]
        ways = [forward] * (ahead <= behind) + [forward[::-1]] * (behind <= ahead)
        return "*" + min("".join(way).partition(" ")[0] for way in ways)

    def cut_at(self, link: int) -> str:
        """The canonical SMILES of the unit with its ends joined, and cut at a link instead."""
        mol = self.mol
        if link:
            mol = self._fragmented([link])
            for star in self.ends:
                mol.GetAtomWithIdx(star).SetAtomMapNum(1)
            mol = Chem.molzip(mol)
        if link and self.has_stereo:
            return str(Chem.CanonSmiles(Chem.MolToSmiles(mol, canonical=False)))
        return str(Chem.MolToSmiles(mol))

    def _fragmented(self, links: list[int]) -> Chem.Mol:
        bonds = [self.bonds[link] for link in links]
        return Chem.FragmentOnBonds(self.mol, bonds, dummyLabels=[(0, 0)] * len(bonds))


def _text(atom: Chem.Atom, is_unsaturated: bool) -> str:
    """How a SMILES that reaches this atom goes on. A space marks where that stops being sure."""
    # An atom may be written in brackets, which sort after capitals and before small letters.
    if atom.GetIsAromatic():
        return "[ "
    symbol = str(atom.GetSymbol())
    if atom.IsInRing():
        return symbol + "1 "
    if atom.GetDegree() > 2:
        return symbol + "( "
    return symbol + " " * is_unsaturated


def _check_ends(unit: Chem.Mol, ends: list[int], smiles: str) -> None:
    if len(ends) != 2:
        raise BadStructure(f"a repeat unit needs two *, and this has {len(ends)}")
    bonds = [unit.GetAtomWithIdx(star).GetBonds() for star in ends]
    if any(len(each) != 1 for each in bonds) or re.search(r"\[\d*\*", smiles):
        raise BadStructure("each * of a repeat unit must be an uncharged end with one bond")
    if not unit.GetNumHeavyAtoms():
        raise BadStructure("no heavy atom")
    if bonds[0][0].GetBondType() != bonds[1][0].GetBondType():
        raise BadStructure("the two end bonds of this repeat unit differ, so they cannot join")
