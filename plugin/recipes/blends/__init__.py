"""Refit the excess volume and the miscibility of blends to mixtures.csv."""
