"""The KNIME nodes."""
