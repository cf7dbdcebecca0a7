"""Virtual libraries: substituents on the marked positions of a molecule or a repeat unit."""

from molgauge.enumeration.fragments import Scaffold
from molgauge.enumeration.products import MOST_COMBINATIONS, Library, library, substituent_cells

__all__ = ["MOST_COMBINATIONS", "Library", "Scaffold", "library", "substituent_cells"]
