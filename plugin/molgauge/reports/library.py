"""A first look at a virtual library."""

from molgauge.commands.library import Library
from molgauge.inputs import TYPED_COLUMN
from molgauge.reports.drawings import StructureCard
from molgauge.reports.page import render

_MOST_DRAWN = 48


def library_report(library: Library) -> str:
    """Draws the first products of a library that has been run."""
    products = library.first
    positions = [name for name in products if name != TYPED_COLUMN]
    cards = [
        StructureCard(
            smiles, f"product {row + 1}", {name: products[name][row] for name in positions}
        )
        for row, smiles in enumerate(products[TYPED_COLUMN][:_MOST_DRAWN])
    ]
    return render("library", library=library, cards=cards)
