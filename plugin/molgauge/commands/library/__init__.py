"""Virtual libraries: substituents on the marked positions of a molecule or a repeat unit."""

from molgauge.commands.library.fragments import Scaffold
from molgauge.commands.library.products import MOST_COMBINATIONS, Library, library

__all__ = ["MOST_COMBINATIONS", "Library", "Scaffold", "library"]
