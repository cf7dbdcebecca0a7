"""`molgauge.match`: liquids and blends that have a wanted refractive index."""

from molgauge.commands.match.matcher import IndexMatcher, Matches, match

__all__ = ["IndexMatcher", "Matches", "match"]
