"""The shipped table of measured values, which `recipes.measured` builds."""

from pathlib import Path

TABLE = Path(__file__).parent / "measured.npz"
