"""Molecular descriptors."""
