"""Molecular descriptors: pure functions of a batch of molecules."""

from molgauge_descriptors.catalogue import DEFINITIONS, GROUPS
from molgauge_descriptors.definition import Definition

__all__ = ["DEFINITIONS", "GROUPS", "Definition"]
