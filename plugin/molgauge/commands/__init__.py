"""A module for each command, which Python, the command line and KNIME all share."""
