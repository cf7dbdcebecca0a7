"""Rebuild the table of names."""
