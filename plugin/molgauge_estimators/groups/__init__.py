"""The group-contribution estimators: two published methods, and two that are trained."""

from molgauge_estimators.groups.constantinou_gani import ConstantinouGani
from molgauge_estimators.groups.geometrical_fragments import GeometricalFragments
from molgauge_estimators.groups.group_additive import GroupAdditive
from molgauge_estimators.groups.joback import Joback

__all__ = ["ConstantinouGani", "GeometricalFragments", "GroupAdditive", "Joback"]
