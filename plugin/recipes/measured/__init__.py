"""Rebuild the table of measured values."""
